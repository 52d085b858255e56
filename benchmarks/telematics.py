"""Measures what a large telematics export costs another fleet, for docs/figures/capacity.md.

    python -m benchmarks.telematics

It needs PostgreSQL.
"""

from datetime import timedelta

from benchmarks.bystander import commas, measure, on_each_database
from tests.support.service import MORNING, at


def gpx():
    points = (
        f'<trkpt lat="{50 + n / 1e4:.6f}" lon="8.000000"><ele>120.0</ele>'
        f"<time>{MORNING + timedelta(seconds=n):%FT%TZ}</time></trkpt>\n"
        for n in range(270_000)
    )
    return f"<gpx><trk><trkseg>{''.join(points)}</trkseg></trk></gpx>"


def fleet_csv():
    """200 vehicles for 8 hours, each 10 s, in local time."""
    rows = (
        f"van{van};{MORNING + timedelta(seconds=10 * n):%d.%m.%Y %T};{(n * van) % 97},5\n"
        for n in range(2880)
        for van in range(200)
    )
    return "Vehicle;Time;Speed (km/h)\n" + "".join(rows)


def pairs(vehicles, hours=1):
    """Two rows for each vehicle and hour, each of which is stored as a piece of its own."""
    rows = (
        f"{vehicles}v{vehicle},{at(-3600 * hour + second)},50\n"
        for vehicle in range(vehicles)
        for hour in range(hours)
        for second in (0, 10)
    )
    return "vehicle,time,speed_kmh\n" + "".join(rows)


if __name__ == "__main__":
    for server in on_each_database():
        for name, path, content in (
            ("270,000 points of GPX", "/vehicles/van/telematics", gpx()),
            ("576,000 rows of 200 vehicles", "/telematics", fleet_csv()),
            ("600 vehicles of two rows", "/telematics", pairs(600)),
            ("5,000 vehicles of two rows", "/telematics", pairs(5000)),
            ("20,000 vehicles of two rows", "/telematics", pairs(20_000)),
            ("100,000 hours of one vehicle", "/telematics", pairs(1, 100_000)),
        ):
            measure(server, name, f"{path}?timezone=Europe/Berlin", content).raise_for_status()
        measure(server, "Commas", "/telematics", commas("vehicle,time,speed_kmh"))
