import { distance } from "fastest-levenshtein";

/** Two letters that have changed places are two edits apart. */
const EDITS_ALWAYS_ALLOWED = 2;
const LETTERS_PER_EDIT = 3;

/** The name that `word` is most likely a slip for, if any is close. */
export function nearest(word: string, names: readonly string[]): string | undefined {
  const typed = word.toLowerCase();
  const allowed = Math.min(typed.length - 1, Math.max(EDITS_ALWAYS_ALLOWED, typed.length / LETTERS_PER_EDIT));
  const letters = (text: string): string => [...text].sort().join("");
  const edits = (name: string): number => (letters(name) === letters(typed) ? 0 : distance(typed, name));
  const [closest] = names.filter((name) => edits(name) <= allowed).sort((a, b) => edits(a) - edits(b));
  return closest ?? names.find((name) => typed.length > 2 && (name.startsWith(typed) || typed.startsWith(name)));
}
