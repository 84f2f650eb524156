// State that outlives a reload.

import { useSyncExternalStore } from "react";

export interface Stored<T> {
  get: () => T;
  set: (value: T) => void;
  /** A hook, which renders again when the value changes, in this tab or in another. */
  use: () => T;
}

/** Raise it when a stored type changes, so that old values are ignored. */
const FORMAT = 1;

/**
 * localStorage is for choices and ids. Tokens and the values of rows go in sessionStorage, which
 * ends with its tab.
 */
export function stored<T>(name: string, initial: T, storage: Storage = localStorage): Stored<T> {
  const key = `akin.${FORMAT}.${name}`;
  const read = (): T => (JSON.parse(storage.getItem(key) ?? "null") as T | null) ?? initial;
  const listeners = new Set<() => void>();
  let value = read();

  const publish = (next: T): void => {
    value = next;
    for (const listener of listeners) listener();
  };
  const subscribe = (listener: () => void) => {
    listeners.add(listener);
    return () => listeners.delete(listener);
  };
  addEventListener("storage", (event) => {
    if (event.key === key) publish(read());
  });

  return {
    get: () => value,
    set(next) {
      publish(next);
      storage.setItem(key, JSON.stringify(next));
    },
    use: function useStored() {
      return useSyncExternalStore(subscribe, () => value);
    },
  };
}

/** Changes some fields of a stored object. */
export function amend<T extends object>(store: Stored<T>, changes: Partial<T>): void {
  store.set({ ...store.get(), ...changes });
}
