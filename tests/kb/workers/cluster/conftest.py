import pytest

from kb.workers.cluster import connected


@pytest.fixture(scope="package")
def dask(tmp_path_factory):
    """A client of two worker processes on loopback. A worker that dies is started again."""
    distributed = pytest.importorskip("distributed")
    with (
        distributed.LocalCluster(
            n_workers=2,
            threads_per_worker=1,
            host="127.0.0.1",
            dashboard_address="127.0.0.1:0",
            scheduler_kwargs={"dashboard": False},
            memory_limit=0,
            local_directory=tmp_path_factory.mktemp("dask"),
        ) as local,
        distributed.Client(local, set_as_default=False) as client,
    ):
        yield client


@pytest.fixture
def address(dask):
    dask.wait_for_workers(2, timeout=180)
    return dask.scheduler.address


@pytest.fixture
def cluster(address):
    with connected(address, print) as connection:
        yield connection
