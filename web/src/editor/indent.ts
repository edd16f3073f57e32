const SHORT_LINE = 200;
const LONGEST_TEXT = 1 << 20;

/** Spreads long JSON lines out. It works on the text, since parsing would round 64-bit integers. */
export function indented(jsonLines: string, shortLine = SHORT_LINE): string {
  if (jsonLines.length > LONGEST_TEXT) return jsonLines;
  const spread = (line: string): string => {
    let depth = 0;
    const newLine = (): string => `\n${"  ".repeat(Math.min(depth, 40))}`;
    return line.replace(/"[^"\\]*(?:\\.[^"\\]*)*"|\{\}|\[\]|[{}[\],:]/g, (token) => {
      if (token.length > 1) return token;
      if (token === ":") return ": ";
      if (token !== ",") depth += "{[".includes(token) ? 1 : -1;
      return "}]".includes(token) ? newLine() + token : token + newLine();
    });
  };
  return jsonLines
    .split("\n")
    .map((line) => (line.length > shortLine ? spread(line) : line))
    .join("\n");
}
