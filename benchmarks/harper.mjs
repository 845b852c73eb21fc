// Reads {format, texts} as JSON, and writes each text's lints as {start, end, kind, fix}.
// With {timed: true}, it writes the seconds that each text took instead.
import { json } from "node:stream/consumers";
import { LocalLinter, SuggestionKind } from "harper.js";
import { binaryInlined } from "harper.js/binaryInlined";

const { format, texts, timed } = await json(process.stdin);
const linter = new LocalLinter({ binary: binaryInlined });
const results = [];
for (const text of texts) {
  const began = performance.now();
  const lints = await linter.lint(text, { language: format });
  if (timed) {
    results.push((performance.now() - began) / 1000);
    continue;
  }
  results.push(
    lints.map((lint) => {
      const { start, end } = lint.span();
      const [first] = lint.suggestions();
      const kept = first?.kind() === SuggestionKind.InsertAfter ? text.slice(start, end) : "";
      const codePoints = (units) => [...text.slice(0, units)].length;
      return {
        start: codePoints(start),
        end: codePoints(end),
        kind: lint.lint_kind(),
        fix: first ? kept + first.get_replacement_text() : null,
      };
    }),
  );
}
console.log(JSON.stringify(results));
