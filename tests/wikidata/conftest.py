import pytest
from wikimedia_servers import Proxy, mediawiki, oxigraph
from wikimedia_world import PAGES, TURTLE

from ravel.sources.folder import read_folder
from ravel.sources.wikidata.settings import WikidataSettings

MOUNTAINS = """
attributes:
  Latitude: {matcher: latitude}
wikidata:
  items: ?item wdt:P31 wd:Q8502
  attributes:
    Country: ?item wdt:P17 ?value
    Latitude: ?item wdt:P625 ?value
"""


@pytest.fixture(scope="session")
def sparql_url(tmp_path_factory):
    with oxigraph(tmp_path_factory.mktemp("oxigraph"), TURTLE) as url:
        yield url


@pytest.fixture(scope="session")
def api_url(tmp_path_factory):
    with mediawiki(tmp_path_factory.mktemp("mediawiki"), PAGES) as url:
        yield url


@pytest.fixture
def proxy(sparql_url, api_url):
    with Proxy(sparql_url, api_url) as server:
        yield server
        server.shutdown()


@pytest.fixture
def settings(proxy, tmp_path):
    """Makes settings that lead to the proxy, without pauses."""
    usual = {
        "contact": "tester@example.org",
        "endpoints": [f"{proxy.url}/sparql"],
        "wikipedia_api": f"{proxy.url}/api.php",
        "cache": tmp_path / "cache",
        "requests_per_minute": 1e9,
        "backoff": 0,
        "attempts": 2,
    }
    return lambda **changes: WikidataSettings(**usual | changes)


@pytest.fixture(scope="session")
def user_folder(tmp_path_factory):
    """Makes a user's type, by default of mountains."""

    def write(spec=MOUNTAINS, entities="entity,Country,Latitude\nNA,Nepal,28\n"):
        folder = tmp_path_factory.mktemp("mountain")
        templates = "attribute,template\nCountry,The country of %s is\nLatitude,The latitude of %s is\n,We saw %s.\n"
        for name, text in {"type.yaml": spec, "entities.csv": entities, "templates.csv": templates}.items():
            (folder / name).write_text(text, encoding="utf-8")
        return folder

    return write


@pytest.fixture(scope="session")
def mountains(user_folder):
    return read_folder(user_folder())
