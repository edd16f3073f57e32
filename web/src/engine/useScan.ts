// Scans dropped files in a worker of its own, so that the page goes on answering, and can stop it.

import { useEffect, useMemo, useState } from "preact/hooks";
import type { Inputs } from "../state/inputs";
import type { Outcome, Problem, Requests, ScanAnswer, WorkerMessage } from "./protocol";

/** A scan starts anew after a pause in typing. */
const PAUSE_MS = 300;

export type ScanState =
  | { state: "none" | "absent" | "stopped" }
  | { state: "running"; share: number }
  | ({ state: "done" } & ScanAnswer)
  | { state: "failed"; problem: Problem };

export interface Scanning {
  scan: ScanState;
  stop: () => void;
  restart: () => void;
}

export function useScan({ stored, ...check }: Inputs["check"]): Scanning {
  const [turn, setTurn] = useState({ isStopped: false });
  const { proposal, typeName, references, aliases, logicalTypes, target, readers, renames, showsValues } =
    check;
  // The counts do not depend on the mode, the released versions or what is listed.
  const request = useMemo(
    (): Requests["scan"] => ({
      check: { ...check, consumers: [] },
      files: stored.map(({ name, inFolder }) => ({ name, inFolder })),
      showsValues,
    }),
    [stored, proposal, typeName, references, aliases, logicalTypes, target, readers, renames, showsValues],
  );
  const [known, setKnown] = useState<{ request: Requests["scan"]; scan: ScanState } | null>(null);

  useEffect(() => {
    if (stored.length === 0 || turn.isStopped) return undefined;
    const worker = coreWorkers.take();
    const size = stored.reduce((sum, { file }) => sum + file.size, 1);
    const tell = (scan: ScanState): void => setKnown({ request, scan });
    const fail = (cause: string): void =>
      tell({
        state: "failed",
        problem: { input: "checker", message: `The scan stopped (${cause}).`, findings: [] },
      });
    worker.onerror = (event: ErrorEvent): void => fail(event.message);
    worker.onmessage = ({ data }: MessageEvent<WorkerMessage>): void => {
      if (data.state === "reading") tell({ state: "running", share: data.bytes / size });
      if (data.state === "crashed") fail(data.cause);
      if (data.state === "done") {
        const { answer, problem }: Outcome<"scan"> = JSON.parse(data.json);
        tell(answer ? { state: "done", ...answer } : { state: "failed", problem });
      }
      if (data.state === "crashed" || data.state === "done") worker.terminate();
    };
    const toScan = stored.map(({ file }) => file);
    const timer = setTimeout(() => worker.postMessage({ job: "scan", ...request, toScan }), PAUSE_MS);
    tell({ state: "running", share: 0 });
    return () => {
      clearTimeout(timer);
      worker.terminate();
    };
  }, [request, turn]);
  useEffect(() => setTurn((turn) => (turn.isStopped ? { isStopped: false } : turn)), [stored]);

  const current: ScanState = known?.request === request ? known.scan : { state: "running", share: 0 };
  const withoutFiles: ScanState = { state: check.absentData > 0 ? "absent" : "none" };
  return {
    scan: stored.length === 0 ? withoutFiles : turn.isStopped ? { state: "stopped" } : current,
    stop: () => setTurn({ isStopped: true }),
    restart: () => setTurn({ isStopped: false }),
  };
}
