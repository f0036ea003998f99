"""A small Wikidata and Wikipedia, with a case of each trap. Only the ids that queries name are the real ones."""

from wikibase_rdf import HEADER, UNKNOWN, Claim, item, lexeme, metres, point, text, when

CITY, BIG_CITY, HUMAN = "wd:Q515", "wd:Q1549591", "wd:Q5"
PAST, THIRD = ["Q1392475"], ["Q3910936", "Q51929074", "Q110786"]
ENDED = (("P582", when(1940)),)
AWKWARD = 'Say "hi" \\ } 50% {off}'


def prize(id, year, **options):
    return Claim(f"wd:{id}", qualifiers=(("P585", when(year)),), **options)


def city(id, name, sitelinks, country, longitude, latitude, title=None, **more):
    return item(id, name, sitelinks, title, P31=CITY, P17=country, P625=point(longitude, latitude), **more)


TURTLE = HEADER + "".join(
    [
        item("Q9001", "Europe"),
        item("Q9002", "Asia"),
        item("Q9003", "North America"),
        item("Q9011", "French"),
        item("Q9012", "Russian"),
        item("Q9013", "English"),
        item("Q9014", "Hawaiian"),
        item("Q9015", "Japanese"),
        item("Q9021", "France", P30="wd:Q9001", P37="wd:Q9011"),
        item("Q9022", "Russia", P30=["wd:Q9001", "wd:Q9002"], P37="wd:Q9012"),
        item(
            "Q9023",
            "United States of America",
            P30="wd:Q9003",
            P37=["wd:Q9013", Claim("wd:Q9014", qualifiers=(("P518", Claim("wd:Q9999")),))],
            P1549=text("Yankee"),
        ),
        item("Q9024", "Japan", language="mul", P30="wd:Q9002", P37="wd:Q9015"),
        item("Q9025", "Old Kingdom", P30="wd:Q9002", P37="wd:Q9012"),
        item("Q9026", "Poland", P1549=text("Polish")),
        city("Q9101", "Paris", 300, ["wd:Q9021", Claim("wd:Q9025", qualifiers=ENDED)], 2.35, 48.86, "Paris"),
        city("Q9102", "Paris", 40, "wd:Q9023", -95.55, 33.66),
        city("Q9103", "Tokyo", 280, "wd:Q9024", 139.69, 35.69, "Tokio", language="mul", revision=1234),
        city("Q9104", "Chicago", 200, "wd:Q9023", -87.63, 41.88, "Chicago"),
        city("Q9105", "Novosibirsk", 150, "wd:Q9022", 82.92, 55.03, "Gone"),
        city("Q9106", "Springfield", 90, "wd:Q9023", -89.65, 39.8),
        city("Q9107", "Springfield", 80, "wd:Q9023", -72.59, 42.1),
        city("Q9108", None, 70, "wd:Q9021", 1, 47),
        item("Q9109", "Moscow", 30, P31=BIG_CITY, P17=UNKNOWN, P625=point(-117.0, 46.73)),
        item("Q9110", "Nowhere", 20, P31=CITY),
        item("Q9201", "female"),
        item("Q9202", "male"),
        item("Q9203", "Warsaw", P17=["wd:Q9026", Claim("wd:Q9022", qualifiers=ENDED)]),
        item(
            "Q9211",
            "Marie Curie",
            250,
            "Marie Curie",
            P31=HUMAN,
            P166=[prize("Q38104", 1903), prize("Q44585", 1911), prize("Q9999", 1921)],
            P569=[when(1867, 11), when(1868, rank="Deprecated")],
            P19="wd:Q9203",
            P21="wd:Q9201",
        ),
        item("Q9212", "Ada Vague", 9, P31=HUMAN, P166=prize("Q37922", 1950), P569=when(1900, 7), P19=UNKNOWN),
        item("Q9213", "Red Cross", 99, P166=prize("Q35637", 1917)),
        item("Q9214", "Noah Prize", 99, P31=HUMAN, P166=prize("Q35637", 1960, rank="Deprecated"), P21="wd:Q9202"),
        lexeme(
            "L9001",
            "walk",
            [("walk", [], "/wɔːk/"), ("walked", PAST, "/wɔːkt/"), ("walks", THIRD)],
            [text("move on foot"), text("gehen", "de")],
        ),
        lexeme("L9002", "lie", [("lay", PAST), ("lies", THIRD)], statements=5),
        lexeme("L9003", "lie", [("lied", PAST), ("lies", THIRD)]),
        lexeme("L9004", "blorf", [("blorfed", PAST), ("blorf", ["Q3910936", "Q110786"])], statements=50),
        lexeme("L9005", "table", [("tables", ["Q146786"])], category="Q1084"),
        item("Q9301", "grey"),
        item("Q9302", "puce"),
        item("Q9303", "Mammalia", P171="wd:Q729"),
        item("Q9304", "Canis", P171="wd:Q9303"),
        item("Q9311", "dog", 300, "Dog", P279="wd:Q9304", P462=["wd:Q9301", "wd:Q9302"], P2048=metres(0.6)),
        item("Q9312", "dog", 3, "Dog (tool)", P2048=metres(0.002)),
        item("Q9313", "table", 100, "Table", P462="wd:Q9302", P2048=metres(0.7), P2043=metres(2)),
        item("Q9401", "education"),
        item("Q9402", "flight of fancy"),
        item("Q9411", "teacher", 150, "Teacher", P31="wd:Q28640", P425="wd:Q9401"),
        item("Q9412", "nurse", 100, P31="wd:Q12737077", P425="wd:Q9402"),
        item("Q9413", "cloud polisher", 1, P31="wd:Q28640", P425="wd:Q9402"),
        item("Q9501", "Mont Blanc", 120, "Mont Blanc", P31="wd:Q8502", P17="wd:Q9021", P625=point(6.86, 45.83)),
        item("Q9502", AWKWARD, 50, "Q&A: 100% = C++?", P31="wd:Q8502", P17="wd:Q9024"),
        item("Q9503", "007", 20, P31="wd:Q8502", P17="wd:Q9022"),
        item("Q9504", "NA", 10, P31="wd:Q8502", P17="wd:Q9023"),
    ]
)

PAGES = {
    "Paris": """'''Paris''' is a large and very old town. Most visitors reach Paris by train.
The food of Paris is thought of as French. Many call Paris the finest European town.

== Museums ==
The museums of Paris close on [[Monday|Mondays]]. The bakers of Paris rise early.""",
    "Tokio": "#REDIRECT [[Tokyo]]",
    "Tokyo": "Trains in Tokyo are seldom late. A map puts Tokyo at 36 north. Rents in Tokyo rose 5%s a year.",
    "Chicago": "The wind in Chicago never rests. Every Yankee knows Chicago quite well. Is Chicago in the USA or not?",
    "Railways": "The long line passes Novosibirsk on its third day.",
    "Marie Curie": "The notebooks of Marie Curie are kept in lead boxes. The work of Marie Curie made her famous. "
    "A Polish stamp shows Marie Curie at work. The year 1903 found Marie Curie at work.",
    "Hiking": "Many people like to walk after dinner. A short walk clears the head. "
    "They had to walk where none walked.",
    "Dog": "A tired dog will sleep anywhere. The grey dog waited by the door. Most dogs bark at the postman.",
    "Teacher": "A good teacher listens with care. The teacher packed her bag.",
    "Mont Blanc": "Few climb Mont Blanc in winter. The French side of Mont Blanc is steep.",
    "Q&A: 100% = C++?": "This page has an awkward title.",
}
