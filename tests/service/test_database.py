import threading
import time

from sqlalchemy import text

from gazeway_service.store.database import Database


def test_a_writer_that_never_rests_lets_another_in(tmp_path):
    database, order, began = Database(f"sqlite:///{tmp_path}/a.db"), [], threading.Event()

    def write(name, seconds):
        with database.write(None) as session:
            session.execute(text("SELECT 1"))
            order.append(name)
            began.set()
            time.sleep(seconds)

    def restless():
        while "other" not in order and len(order) < 20:
            write("restless", 0.2)

    (thread := threading.Thread(target=restless)).start()
    began.wait()
    write("other", 0)
    thread.join()
    assert order.index("other") < 5
