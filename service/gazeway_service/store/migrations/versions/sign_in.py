"""A fleet's identity provider, and the keys of people who have signed in through it."""

import sqlalchemy as sa
from alembic import op

revision = "sign_in"
down_revision = "verdicts"


def upgrade() -> None:
    op.add_column("fleets", sa.Column("provider", sa.JSON()))
    op.add_column("keys", sa.Column("person", sa.Text()))
