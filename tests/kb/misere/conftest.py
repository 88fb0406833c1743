import pytest

import kb


@pytest.fixture(scope="session")
def folder(standard_with):
    return standard_with("misere", "misere_modulo", "misere_problems")


@pytest.fixture(scope="session")
def ask(folder):
    with kb.connect(folder) as connection:
        yield lambda sql, *parameters: connection.execute(sql, parameters).fetchall()


@pytest.fixture(scope="session")
def get(folder):
    from service.app import create_app
    from service.settings import Settings

    app = create_app(Settings(folder))
    client = app.test_client()
    yield lambda route, **given: client.get(f"/api/v1/{route}", query_string=given)
    app.extensions["cgtkb"].close()
