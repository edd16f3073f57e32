import { type Inputs, isView, type View } from "./inputs";
import { isShared, sharedInputs } from "./share";

export interface Address {
  page: View | "help";
  /** The part of the help to show. */
  topic: string;
  /** The page's inputs, if the address is a share link. */
  linked?: Inputs[View];
  linkError?: string;
}

/** What the address asks for. */
export function readAddress(): Address {
  const [path = "", query] = location.hash.split("?");
  const [, name = "", topic = ""] = path.split("/");
  const page = isView(name) || name === "help" ? name : "check";
  if (name !== "" && name !== page)
    return { page, topic, linkError: "This address names no view. If it was a link, it is damaged." };
  if (!isShared(page) || query === undefined) return { page, topic };
  // Going back to a link that this tab has opened must not undo the edits since.
  if (history.state === performance.timeOrigin) {
    history.replaceState(null, "", path);
    return { page, topic };
  }
  try {
    const linked = sharedInputs(page, new URLSearchParams(query));
    history.replaceState(performance.timeOrigin, "");
    return { page, topic, linked };
  } catch (error) {
    const reason = error instanceof Error ? error.message : error;
    return { page, topic, linkError: `${reason} What you see is not from the link.` };
  }
}

/** The address must not go on showing a link to what has since been edited. */
export function forgetLink(): void {
  if (location.hash.includes("?")) history.replaceState(null, "", location.hash.split("?")[0]);
}
