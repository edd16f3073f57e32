import { useContext, useLayoutEffect, useMemo, useState } from "preact/hooks";
import { Intakes } from "../state/intake";
import { run } from "./engine";
import { type Job, LACKING, type Outcome, REFUSED, type Requests } from "./protocol";

/** Large inputs wait for a pause in typing, so that copying them to the worker does not slow it. */
const LARGE_CHARACTERS = 100_000;
const PAUSE_MS = 200;

export interface JobState<J extends Job> {
  outcome: Outcome<J> | null;
  /** The one that the outcome answers. */
  answered: Requests[J] | undefined;
  /** Whether the inputs have changed since. Positions in the outcome then mean nothing. */
  isStale: boolean;
}

function characters(value: unknown): number {
  if (typeof value === "string") return value.length;
  if (typeof value !== "object" || value === null || value instanceof Uint8Array) return 0;
  return Object.values(value).reduce<number>((sum, inner) => sum + characters(inner), 0);
}

/**
 * Keeps an outcome in step with `request`. One for an earlier request is never taken.
 * `lack` says what the person has yet to give, and stands in for the outcome.
 * So does a file that was just refused, since a verdict would be taken for that file's.
 */
export function useJob<J extends Job>(
  job: J,
  request: Requests[J],
  lack: string | false = false,
): JobState<J> {
  const [done, setDone] = useState<{ request: Requests[J]; lack: typeof lack; outcome: Outcome<J> }>();
  const { reading, refusal } = useContext(Intakes);
  useLayoutEffect(() => {
    let isLatest = true;
    const start = async (): Promise<void> => {
      const outcome = lack
        ? { problem: { input: LACKING, message: lack, findings: [] } }
        : await run(job, request, () => isLatest);
      if (outcome && isLatest) setDone({ request, lack, outcome });
    };
    const timer = characters(request) > LARGE_CHARACTERS ? setTimeout(start, PAUSE_MS) : void start();
    return () => {
      isLatest = false;
      clearTimeout(timer);
    };
  }, [job, request, lack]);
  const refused = useMemo(
    () => refusal && { problem: { input: REFUSED, message: refusal.message, findings: [] } },
    [refusal],
  );
  if (refused) return { outcome: refused, answered: undefined, isStale: false };
  const isStale = reading !== null || done?.request !== request || done.lack !== lack;
  return { outcome: done?.outcome ?? null, answered: done?.request, isStale };
}

export function useParsed<T>(text: string | null | undefined): T | null {
  return useMemo(() => (text ? JSON.parse(text) : null), [text]);
}
