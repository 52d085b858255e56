from sqlalchemy import select

from gazeway_service.dashboard import demo
from gazeway_service.pipeline.scoring import next_due
from gazeway_service.settings import Settings
from gazeway_service.store import keys
from gazeway_service.store.database import Database
from gazeway_service.store.tables import Recording


def test_gateways_spread_over_the_drivers_and_keep_each_ones_order():
    database = Database(Settings().database())
    database.migrate()
    fleet = keys.fleet_named(database, "north").id
    with database.write(fleet) as session:
        demo.add_fleet(session, fleet, [(d, d, at, b"") for d in "abc" for at in (2000, 1000)])
        for row in session.scalars(select(Recording).filter_by(driver_id="c")):
            row.scored = True
        drawn = {(row.driver_id, row.started_at) for row in map(next_due, [session] * 60)}
    assert drawn == {("a", 1000), ("b", 1000)}
