// Single keys that act, told apart from words that were meant for a text box.

const ALONE = 500; // milliseconds with no other key, which is longer than a slow typist takes

/**
 * `choose` gives a key's action, if it has one now. Anything else that is typed goes to `onText`.
 * @param {AbortSignal} signal
 * @param {(key: string) => (() => void) | undefined} choose
 * @param {(text: string) => void} onText
 */
export function shortcuts(signal, choose, onText) {
  let held = "";
  /** @type {number | undefined} */
  let timer;
  const release = () => {
    clearTimeout(timer);
    const text = held;
    held = "";
    return text;
  };
  signal.addEventListener("abort", release);
  addEventListener("pointerdown", release, { signal });
  addEventListener(
    "keydown",
    (event) => {
      const { key, target } = event;
      if (
        event.ctrlKey ||
        event.metaKey ||
        event.altKey ||
        (target instanceof Element && target.closest("input, textarea, select, dialog, video"))
      )
        return;
      if (key === "Escape" || key === "Backspace") release();
      if (key.length > 1 || (key === " " && !held)) return;
      event.preventDefault();
      if (event.repeat || key === held) return;
      const act = !held && choose(key.toLowerCase());
      if (!act) return onText(release() + key);
      held = key;
      timer = setTimeout(() => {
        release();
        act();
      }, ALONE);
    },
    { signal },
  );
}
