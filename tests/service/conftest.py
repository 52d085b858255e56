import pytest

from tests.support import databases
from tests.support.service import scripted_service

DATABASES = ["sqlite", "postgresql"]


def pytest_generate_tests(metafunc):
    """A file's tests take turns on the two databases, unless they are to have both."""
    if "database_url" in metafunc.fixturenames:
        both = metafunc.config.getoption("thorough")
        both = both or metafunc.definition.get_closest_marker("both_databases")
        turn = [name for name in vars(metafunc.module) if name.startswith("test_")].index(
            metafunc.function.__name__
        )
        metafunc.parametrize(
            "database_url", DATABASES if both else [DATABASES[turn % 2]], indirect=True
        )


@pytest.fixture
def database_url(request, data_dir, tmp_path_factory):
    """It is empty, unless `service` is to use it. Then it is migrated already."""
    ready = "service" in request.fixturenames
    if request.param == "postgresql":
        make = databases.migrated_postgres if ready else databases.new_postgres
        return make(request.getfixturevalue("postgres_server"))
    if ready:
        databases.put_migrated_sqlite(data_dir, tmp_path_factory.getbasetemp())
    return None


@pytest.fixture
def service(database_url):
    with scripted_service(database_url=database_url, webhook_allow="127.0.0.1/32") as client:
        yield client


@pytest.fixture(scope="module")
def shared_service(tmp_path_factory):
    folder = tmp_path_factory.mktemp("shared")
    with scripted_service(data_dir=folder, webhook_allow="127.0.0.1/32") as client:
        yield client


@pytest.fixture
def api(shared_service, request):
    """A fleet of its own is much quicker than a service of its own."""
    shared_service.headers.update(shared_service.key_of(request.node.name, "admin"))
    return shared_service
