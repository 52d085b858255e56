// A key that picks an action, told apart from words that were meant for a text box.

/**
 * A key that `choose` knows only gives its button the focus, and Enter then presses that. So no
 * word acts, however slowly it is typed: with a second letter, both go to `onText`.
 * @param {AbortSignal} signal
 * @param {(key: string) => HTMLButtonElement | undefined} choose
 * @param {(text: string) => void} onText
 */
export function shortcuts(signal, choose, onText) {
  let held = "";
  /** @type {HTMLButtonElement | undefined} */
  let chosen;
  const release = () => {
    const text = held;
    held = "";
    return text;
  };
  /** @param {KeyboardEvent} event */
  const onKey = (event) => {
    const { key, target } = event;
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    if (target instanceof Element && target.closest("input, textarea, select, dialog, video"))
      return;
    if (key === "Escape" || key === "Backspace") chosen?.blur();
    if (["Escape", "Backspace", "Enter", "Tab"].includes(key)) release();
    if (key.length > 1 || (key === " " && !held)) return;
    event.preventDefault();
    if (event.repeat) return;
    chosen?.blur();
    chosen = held ? undefined : choose(key.toLowerCase());
    if (!chosen) return onText(release() + key);
    held = key;
    chosen.focus();
  };
  addEventListener("pointerdown", release, { signal });
  addEventListener("keydown", onKey, { signal });
}
