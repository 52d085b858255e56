"""What an answer means for its message and its webhook: try again, slow down, or stop."""

import random
from http import HTTPStatus

from gazeway_service.fleet.webhooks.client import Answer
from gazeway_service.store.outbox import DisabledReason
from gazeway_service.store.tables import Webhook, WebhookMessage

HOUR = 3600
# After each failed try: the schedule in "Deliverability and reliability".
RETRY_SECONDS = (5, 300, 1800, 2 * HOUR, 5 * HOUR, 10 * HOUR, 14 * HOUR, 20 * HOUR, 24 * HOUR)
# Those that "Delivery success and failure" says to throttle on.
OVERLOADED = (HTTPStatus.TOO_MANY_REQUESTS, HTTPStatus.BAD_GATEWAY, HTTPStatus.GATEWAY_TIMEOUT)

# The text leaves these to the sender.
JITTER = 0.1  # of a delay, either way
PAUSE_SECONDS = (5, 300)  # least and most, where the receiver names no time
RETRY_AFTER_SECONDS = (1, HOUR)  # so that one wrong header cannot silence a webhook for days
FAILING_SECONDS = 5 * 24 * HOUR  # longer than the schedule, so one bad message disables nothing
LOGGED_ATTEMPTS = 50  # replays would make a message's log grow without end


def update_message(message: WebhookMessage, answer: Answer, now: float) -> None:
    attempt = {"at": now, "status": answer.status, "error": answer.error}
    message.attempts = [*message.attempts, attempt][-LOGGED_ATTEMPTS:]
    if not answer.error:
        message.status, message.due_at = "delivered", None
    elif message.status == "pending":  # unless its webhook was disabled during the try
        message.failures += 1
        if message.failures > len(RETRY_SECONDS):
            message.status, message.due_at = "failed", None
        else:
            jitter = random.uniform(1 - JITTER, 1 + JITTER)
            message.due_at = now + RETRY_SECONDS[message.failures - 1] * jitter


def update_webhook(webhook: Webhook, answer: Answer, now: float) -> None:
    if not answer.error:
        webhook.failing_since = None
        return
    webhook.failing_since = webhook.failing_since or now
    if answer.retry_after is not None:
        pause = _bounded(answer.retry_after, *RETRY_AFTER_SECONDS)
    elif answer.status in OVERLOADED:  # as long again as it has failed, which doubles each pause
        pause = _bounded(now - webhook.failing_since, *PAUSE_SECONDS)
    else:
        return
    webhook.paused_until = max(webhook.paused_until, now + pause)


def reason_to_disable(
    webhook: Webhook, message: WebhookMessage, answer: Answer, now: float
) -> DisabledReason | None:
    if answer.status == HTTPStatus.GONE:
        return "gone"
    failing_for = now - (webhook.failing_since or now)
    return "failing" if message.status == "failed" and failing_for > FAILING_SECONDS else None


def _bounded(seconds: float, least: float, most: float) -> float:
    return min(max(seconds, least), most)
