"""The database's tables. Every row belongs to a fleet.

Times are Unix seconds, which SQLite and PostgreSQL both keep exactly and can do sums with.
A change here needs a migration, and a test says so.
"""

from gazeway_service.store.tables.agents import Agent
from gazeway_service.store.tables.base import (
    NO_VEHICLE,
    NOBODY,
    Base,
    Fleet,
    Json,
    Retained,
    new_id,
    unindexed,
)
from gazeway_service.store.tables.coaching import Coaching
from gazeway_service.store.tables.conventions import StoredConventions
from gazeway_service.store.tables.fleet import (
    FOREVER,
    Assignment,
    AuditEntry,
    Driver,
    Erasure,
    Group,
    Key,
    Link,
    Member,
    Vehicle,
    Webhook,
    WebhookMessage,
)
from gazeway_service.store.tables.looks import StoredLook
from gazeway_service.store.tables.motion import VehicleSpeeds
from gazeway_service.store.tables.scores import (
    Block,
    ErasedEvent,
    Evidence,
    FleetForest,
    ProfileReset,
    SpotCheck,
    Still,
    StoredEvent,
    StoredProfile,
    StoredReview,
    StoredTally,
)
from gazeway_service.store.tables.short_trips import ShortTrip
from gazeway_service.store.tables.timeline import (
    ENDED,
    LISTED,
    OBSERVED,
    SCORED,
    SENT,
    STATUS_OF,
    UNFINISHED,
    Chunk,
    Job,
    Recording,
    Results,
    StreamState,
    Trash,
    Upload,
)

__all__ = [
    "ENDED",
    "FOREVER",
    "LISTED",
    "NOBODY",
    "NO_VEHICLE",
    "OBSERVED",
    "SCORED",
    "SENT",
    "STATUS_OF",
    "UNFINISHED",
    "Agent",
    "Assignment",
    "AuditEntry",
    "Base",
    "Block",
    "Chunk",
    "Coaching",
    "Driver",
    "ErasedEvent",
    "Erasure",
    "Evidence",
    "Fleet",
    "FleetForest",
    "Group",
    "Job",
    "Json",
    "Key",
    "Link",
    "Member",
    "ProfileReset",
    "Recording",
    "Results",
    "Retained",
    "ShortTrip",
    "SpotCheck",
    "Still",
    "StoredConventions",
    "StoredEvent",
    "StoredLook",
    "StoredProfile",
    "StoredReview",
    "StoredTally",
    "StreamState",
    "Trash",
    "Upload",
    "Vehicle",
    "VehicleSpeeds",
    "Webhook",
    "WebhookMessage",
    "new_id",
    "unindexed",
]
