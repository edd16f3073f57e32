import type { JSX } from "preact";
import { useCallback, useEffect, useLayoutEffect, useState } from "preact/hooks";
import { Header, TITLES } from "./parts/header";
import { Kept } from "./parts/kept";
import { UndoBar } from "./parts/undo";
import { example } from "./state/examples";
import { type Action, BLANK, type Inputs, type View, type ViewProps } from "./state/inputs";
import { type Intake, Intakes } from "./state/intake";
import { type Address, forgetLink, readAddress } from "./state/navigation";
import { edited, pasted, redone, replaced, type Session, started, undone } from "./state/session";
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
  const action: Action = { label: "Opened a link", kind: "own" };
  return { address, sessions: changed(sessions, page, (session) => replaced(session, linked, action)) };
}

/** Each view starts on its example, or on the link that the page was opened with. */
function opened(): State {
  const address = readAddress();
  const start = <V extends View>(view: V): Session<Inputs[V]> =>
    address.linked && address.page === view
      ? started(BLANK[view], address.linked as Inputs[V], "own")
      : started(BLANK[view], example(view), "lent");
  const sessions = {
    check: start("check"),
    diff: start("diff"),
    validate: start("validate"),
    folder: start("folder"),
    data: start("data"),
  };
  return { address, sessions };
}

/** How far down each view was when it was left. */
const scrolled = new Map<string, number>();

export function App(): JSX.Element {
  const [{ address, sessions }, setState] = useState(opened);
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
    // The button that led here has left with its view.
    if (document.activeElement === document.body && scrolled.size > 0)
      document.querySelector<HTMLElement>(".verdict")?.focus({ preventScroll: true });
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
    const session = sessions[view];
    const tell = (changes: Partial<Intake>): void =>
      change(view, (session) => ({ ...session, intake: { ...session.intake, ...changes } }));
    return (
      <Kept isShown={page === view}>
        <Intakes.Provider value={{ ...session.intake, tell }}>
          {draw({
            inputs: session.inputs,
            isLent: (key) => session.lent.includes(key),
            update: (changes) => change(view, (session) => edited(session, changes)),
            paste: (changes) => change(view, (session) => pasted(session, changes)),
            replace: (changes, action) => change(view, (session) => replaced(session, changes, action)),
            open,
          })}
        </Intakes.Provider>
        {session.notice !== null && (
          <UndoBar
            notice={session.notice}
            undo={session.done.length > 0 ? () => change(view, undone) : undefined}
            redo={session.undone.length > 0 ? () => change(view, redone) : undefined}
            dismiss={() => change(view, (session) => ({ ...session, notice: null }))}
          />
        )}
      </Kept>
    );
  };

  const ownHistory = sessions.check.lent.includes("history") ? "" : sessions.check.inputs.history;
  return (
    <>
      <Header page={page} shown={page === "help" ? null : sessions[page]} open={open} />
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
