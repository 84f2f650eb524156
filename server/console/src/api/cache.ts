import { QueryClient } from "@tanstack/react-query";
import { token } from "./request";

// The server is often on this machine, so it does not matter whether the browser is online. Nothing
// is retried here: a failure says what to do, and the shell asks again when the server is back.
export const queryClient = new QueryClient({
  defaultOptions: {
    queries: { networkMode: "always", retry: false },
    mutations: { networkMode: "always" },
  },
});

/** Resolves once all that is shown of the stored indexes has been read again. */
export function refreshIndexes(): Promise<void> {
  return queryClient.invalidateQueries({ queryKey: ["indexes"] });
}

/** Nothing that was read with the last token stays on the screen. */
export function changeToken(next: string): void {
  token.set(next);
  void queryClient.resetQueries();
}
