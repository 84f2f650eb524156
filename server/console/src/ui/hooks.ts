import { useEffect, useLayoutEffect, useState } from "react";

/** `value`, once it has stayed the same for a moment. */
export function useSettled<T>(value: T, milliseconds = 150): T {
  const [settled, setSettled] = useState(value);
  useEffect(() => {
    const timer = setTimeout(() => setSettled(value), milliseconds);
    return () => clearTimeout(timer);
  }, [value, milliseconds]);
  return settled;
}

/**
 * Single keys, by their place on the keyboard such as "KeyS", so that they also work while it is
 * set to Hangul. They rest while one types in a field, and a key that is held down counts once.
 */
export function useKeys(actions: Record<string, (() => void) | undefined>): void {
  // Before the screen is painted, or a quick key could act on what it showed before.
  useLayoutEffect(() => {
    const onKey = (event: KeyboardEvent): void => {
      const action = actions[event.code];
      const isTyping = (event.target as Element).closest("input, select, dialog") !== null;
      if (!action || isTyping || event.repeat || event.ctrlKey || event.metaKey || event.altKey) {
        return;
      }
      event.preventDefault();
      action();
    };
    addEventListener("keydown", onKey);
    return () => removeEventListener("keydown", onKey);
  });
}
