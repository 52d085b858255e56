import { href } from "../../address.js";
import { all, get, path, send } from "../../api.js";
import { announce, h } from "../../dom.js";
import { count } from "../../format.js";
import { action, dialog, field, form } from "../../forms.js";
import { badge, link, list, secret, small } from "../../parts.js";
import { loaded, SELDOM, SOMETIMES, silent } from "../../region.js";
import { remover } from "../../removal.js";
import { when } from "../../time.js";

const DISABLED = {
  gone: "The receiver answered 410 Gone.",
  failing: "Nothing got through for five days.",
  manual: "An admin turned it off.",
};

/** @param {string} id */
export async function replayFailed(id) {
  const { replayed } = await send("POST", path("webhooks/{webhook_id}/replay", id), {});
  return `Messages queued again: ${replayed}.`;
}

/** @param {Api.Webhook} hook */
export function webhookBadges(hook) {
  return [
    !hook.enabled && badge("Disabled", "danger"),
    hook.enabled &&
      hook.failing_since &&
      badge(`Failing since ${when(hook.failing_since)}`, "danger"),
    hook.paused && badge("Paused", "warning"),
    hook.paused_until && badge(`Paused until ${when(hook.paused_until)}`, "warning"),
  ];
}

/**
 * For Today. One that an admin turned off is no news.
 * @param {AbortSignal} signal
 */
export function failingWebhooks(signal) {
  /** @param {Api.Webhook} hook */
  const notice = (hook) => {
    const since = hook.enabled
      ? hook.failing_since
      : hook.disabled_reason !== "manual" && hook.disabled_at;
    return (
      since &&
      h(
        "p.alert.alert-warning",
        `No message has reached the webhook at ${new URL(hook.url).host} since ${when(since)}. `,
        h("a", { href: href("settings", "webhooks") }, "See why"),
      )
    );
  };
  return silent(
    loaded(
      signal,
      () => all("webhooks"),
      (hooks) => hooks.map(notice),
      SELDOM,
    ),
  );
}

/** Each with the `error` of its last try, while it is failing. */
function getWebhooks() {
  /** @param {Api.Webhook} hook */
  const withError = async (hook) => {
    if (!hook.enabled || !hook.failing_since) return { ...hook, error: null };
    const url = path("webhooks/{webhook_id}/deliveries", hook.id);
    const { items } = await get(url, { status: ["pending", "failed"] });
    const tries = items.flatMap((item) => item.attempts);
    return { ...hook, error: tries.sort((a, b) => b.at.localeCompare(a.at)).at(0)?.error };
  };
  return all("webhooks").then((hooks) => Promise.all(hooks.map(withError)));
}

/** @param {AbortSignal} signal */
export function webhooks(signal) {
  // Outside the list, since drawing that again would take a new secret away.
  const outcome = h("p.mt-3.mb-0", { role: "status" });
  /**
   * @param {string} label
   * @param {Work} work
   */
  const control = (label, work) =>
    action(
      label,
      async () => {
        const text = await work();
        if (typeof text === "string") announce(outcome, text);
        await region.refresh();
      },
      "btn-quiet.btn-sm",
    );
  /** @param {Api.Webhook & {error?: string | null}} hook */
  const row = (hook) => {
    const url = path("webhooks/{webhook_id}", hook.id);
    const rotate = () =>
      dialog(
        "Make a new secret?",
        "Make it",
        h("p", "The old one signs too for 24 hours."),
        async () => {
          announce(
            outcome,
            secret(
              "signing secret",
              (await send("POST", path("webhooks/{webhook_id}/rotate", hook.id), {})).secret,
            ),
          );
        },
      );
    const loss = async () => {
      const { items, next } = await get(path("webhooks/{webhook_id}/deliveries", hook.id), {
        status: ["pending", "failed"],
        limit: 1000,
      });
      const most = next ? "more than " : "";
      return `Its log goes too, with ${most}${count(items.length, "message")} not yet delivered.`;
    };
    return [
      h("div", h("strong.me-2", hook.url), webhookBadges(hook)),
      hook.error && small(`The last try: ${hook.error}`),
      hook.disabled_reason &&
        small(
          DISABLED[hook.disabled_reason],
          ` Since ${when(hook.disabled_at)}, its messages are kept for a replay.`,
        ),
      hook.old_secrets_until &&
        small(`The old secret signs too until ${when(hook.old_secrets_until)}.`),
      h(
        "div.tools.mt-2",
        link("Deliveries", href("webhooks", hook.id), "btn-quiet.btn-sm"),
        control(hook.enabled ? "Disable" : "Enable", async () => {
          await send("PATCH", url, { enabled: !hook.enabled });
        }),
        hook.enabled && control("Replay failed", () => replayFailed(hook.id)),
        control("Rotate the secret", rotate),
        hook.old_secrets_until &&
          control("Stop the old secret", () =>
            send("DELETE", path("webhooks/{webhook_id}/old-secrets", hook.id)),
          ),
        remover("Remove", `the webhook ${hook.url}`, loss, () => send("DELETE", url)),
      ),
    ];
  };
  const region = loaded(
    signal,
    getWebhooks,
    (items) => (items.length ? list(items.map(row)) : small("No webhooks yet.")),
    SOMETIMES,
  );
  return [
    region,
    h("h3", "A new webhook"),
    form(
      "Add a webhook",
      field(
        "URL for events and ended recordings",
        h("input", { name: "url", type: "url", required: true }),
      ),
      async (body) => {
        announce(outcome, secret("signing secret", (await send("POST", "webhooks", body)).secret));
        await region.refresh();
      },
      { look: "btn-quiet" },
    ),
    outcome,
  ];
}
