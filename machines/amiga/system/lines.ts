/** What a boot shell puts on the screen by itself, in rows of text that may be indented and joined by line breaks. */

/** Looking behind only once the phrase has matched spares a search back from every space on the screen. */
const after = (before: string, phrase: string): string => `${phrase}(?<=${before}${phrase})`;

/** A phrase that a program might also print counts only as a row of its own. */
const row = (pattern: string): string => `${after("^ *", pattern)}(?= *$)`;

const AROS = [
  row("AROS"),
  "Copyright . 1995-\\d{4}, The AROS Development Team\\.",
  "Licensed under the AROS Public License\\.",
  "Version (?:Git [\\da-f]+ \\(\\S+\\)|SVN\\d+, built on \\d{4}-\\d\\d-\\d\\d\\.)",
  row("built on \\d{4}-\\d\\d-\\d\\d\\."),
];

/** From other people's transcripts: no Kickstart has been run. What follows its copyright line counts only there. */
const COPYRIGHT = "Copyright (?:.|\\([Cc]\\)) ?19\\d\\d(?:-\\d{4})?,? (?:Commodore-)?Amiga, Inc\\.";
const RIGHTS = "All [Rr]ights [Rr]eserved\\.";
const KICKSTART = [
  row("AmigaDOS"),
  "A(?:MIGA|miga) ROM Operating System and Libraries",
  COPYRIGHT,
  after(`${COPYRIGHT}\\s+`, RIGHTS),
  after(`${COPYRIGHT}\\s+${RIGHTS}\\s+`, "Release \\d\\.\\d+"),
];

/** The 2015 AROS prints its first prompt twice. */
const PROMPT = `${after("^ *", "1>")}(?: 1>)*(?= |$)`;

export const SYSTEM_LINES = new RegExp([...AROS, ...KICKSTART, PROMPT].join("|"), "gm");
