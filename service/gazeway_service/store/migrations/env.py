"""Alembic's entry point. `Database.migrate` hands it an open connection."""

from alembic import context

from gazeway_service.store.tables import Base

context.configure(connection=context.config.attributes["connection"], target_metadata=Base.metadata)
context.run_migrations()
