import type { JSX } from "preact";
import { useCallback, useEffect, useLayoutEffect, useState } from "preact/hooks";
import { Header, TITLES } from "./parts/header";
import { Kept } from "./parts/kept";
import { UndoBar } from "./parts/undo";
import { example } from "./state/examples";
import type { Action, Inputs, View, ViewProps } from "./state/inputs";
import { type Address, forgetLink, readAddress } from "./state/navigation";
import { type Refusal, Refusals } from "./state/refusals";
import { edited, isOwn, replaced, type Session, started, undone } from "./state/session";
import { CheckView } from "./views/check/view";
import { ConverterView } from "./views/data/view";
import { DiffView } from "./views/diff/view";
import { FolderView } from "./views/folder/view";
import { HelpView } from "./views/help";
import { ValidateView } from "./views/validate";

type Sessions = { [V in View]: Session<Inputs[V]> };
type Change<V extends View> = (session: Session<Inputs[V]>) => Session<Inputs[V]>;

interface State {
  address: Address;
  sessions: Sessions;
}

function changed<V extends View>(sessions: Sessions, view: V, change: Change<V>): Sessions {
  return { ...sessions, [view]: change(sessions[view]) };
}

function navigated(sessions: Sessions): State {
  const address = readAddress();
  const { page, linked } = address;
  if (!linked || page === "help") return { address, sessions };
  const action: Action = { label: "Opened a link", kind: "load" };
  return { address, sessions: changed(sessions, page, (session) => replaced(session, linked, action)) };
}

/** How far down each view was when it was left. */
const scrolled = new Map<string, number>();

export function App(): JSX.Element {
  const [{ address, sessions }, setState] = useState<State>(() =>
    navigated({
      check: started(example("check")),
      diff: started(example("diff")),
      validate: started(example("validate")),
      folder: started(example("folder")),
      data: started(example("data")),
    }),
  );
  const { page, topic, linkError } = address;

  useEffect(() => {
    history.scrollRestoration = "manual";
    const follow = (): void =>
      setState((state) => {
        scrolled.set(state.address.page, scrollY);
        return navigated(state.sessions);
      });
    // A file that misses its editor would otherwise replace the page, and all that was typed.
    const stay = (event: DragEvent): void => {
      if (event.dataTransfer?.types.includes("Files")) event.preventDefault();
    };
    addEventListener("hashchange", follow);
    addEventListener("dragover", stay);
    addEventListener("drop", stay);
  }, []);
  useLayoutEffect(() => {
    document.title = `${TITLES[page]} · avrovet`;
    scrollTo(0, scrolled.get(page) ?? 0);
  }, [page]);

  const change = useCallback(<V extends View>(view: V, how: Change<V>): void => {
    forgetLink();
    setState(({ address: { page, topic }, sessions }) => ({
      address: { page, topic },
      sessions: changed(sessions, view, how),
    }));
  }, []);
  const open = useCallback(
    <V extends View>(view: V, changes: Partial<Inputs[V]>, action: Action): void => {
      change(view, (session) => replaced(session, changes, action));
      scrolled.delete(view);
      location.hash = `/${view}`;
    },
    [change],
  );

  const kept = <V extends View>(view: V, draw: (props: ViewProps<V>) => JSX.Element): JSX.Element => {
    const { inputs, refusal, steps } = sessions[view];
    const refuse = (refusal: Refusal | null): void => change(view, (session) => ({ ...session, refusal }));
    const last = steps.at(-1);
    return (
      <Kept isShown={page === view}>
        <Refusals.Provider value={{ refusal, refuse }}>
          {draw({
            inputs,
            update: (changes) => change(view, (session) => edited(session, changes)),
            replace: (changes, action) => change(view, (session) => replaced(session, changes, action)),
            open,
          })}
        </Refusals.Provider>
        {last && (
          <UndoBar
            label={last.label}
            undo={() => change(view, undone)}
            dismiss={() => change(view, (session) => ({ ...session, steps: [] }))}
          />
        )}
      </Kept>
    );
  };

  const ownHistory = isOwn(sessions.check, "history") ? sessions.check.inputs.history : null;
  return (
    <>
      <Header page={page} inputs={page === "help" ? null : sessions[page].inputs} open={open} />
      <main class={`page-${page}`}>
        <h1 class="unseen">{TITLES[page]}</h1>
        {linkError && (
          <p class="problem" role="alert">
            {linkError}
          </p>
        )}
        {kept("check", (props) => (
          <CheckView {...props} />
        ))}
        {kept("diff", (props) => (
          <DiffView {...props} ownHistory={ownHistory} />
        ))}
        {kept("validate", (props) => (
          <ValidateView {...props} />
        ))}
        {kept("folder", (props) => (
          <FolderView {...props} />
        ))}
        {kept("data", (props) => (
          <ConverterView {...props} />
        ))}
        {page === "help" && <HelpView topic={topic} />}
      </main>
    </>
  );
}
