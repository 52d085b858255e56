from sqlalchemy import select

from gazeway_service.ingest import demo
from gazeway_service.scoring.scorer import next_due
from gazeway_service.settings import Settings
from gazeway_service.store import keys
from gazeway_service.store.database import Database
from gazeway_service.store.tables import Recording


def test_scorers_spread_over_the_timelines_and_keep_each_ones_order():
    database = Database(Settings().database())
    database.migrate()
    fleet = keys.fleet_named(database, "north").id
    trips = [demo.Trip(d, "", at, 120, b"") for d in "abc" for at in (2000, 1000)]
    with database.write(fleet) as session:
        demo.add_fleet(session, fleet, trips)
        for row in session.scalars(select(Recording).filter_by(named_driver="c")):
            row.state = "done"
        drawn = {(row.named_driver, row.started_at) for row in map(next_due, [session] * 60)}
    assert drawn == {("a", 1000), ("b", 1000)}
