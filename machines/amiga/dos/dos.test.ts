/** The host's volumes, through AROS's own dos.library. */

import { chmodSync, mkdirSync, readdirSync, statSync, symlinkSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { commitChanges } from "../../../harness/program/commit-changes.ts";
import { mountFolders } from "../../../harness/program/host-folder.ts";
import { started } from "../../../tests/support/amiga.ts";
import {
  BCPL_BUFFER,
  buffer,
  called,
  callsSource,
  EXCLUSIVE,
  NEW,
  OLD,
  result,
  SHARED,
  textIn,
  UPDATE,
  writing,
} from "../../../tests/support/dos-calls.ts";
import { Project } from "../../../tests/support/project.ts";
import { Action } from "./structures.ts";
import { MOST_BYTES_WRITTEN, Tree } from "./tree.ts";

const FILES = {
  "work/Data/Level1": "first level",
  "work/b.txt": "bee",
  "work/A.txt": "",
  "work/libs/x": "",
  secret: "secret",
};

function inFolder(calls, prepare = () => {}) {
  const project = new Project(FILES);
  const more = prepare(project) ?? [];
  const folders = mountFolders([["SYS", project.path("work")], ...more]);
  return { project, folders, ...called(calls, folders) };
}

/** Each row is a call, and then what it must give: `true` for anything but 0, or a number and perhaps IoErr's. */
function expectCalls(rows, prepare) {
  const run = inFolder(
    rows.map(([call]) => call),
    prepare,
  );
  const observed = rows.map(([call, value, error], at) => {
    const answer = run.answers[at];
    return [
      call,
      value === true ? answer.value !== 0 : value === undefined ? undefined : answer.value,
      error === undefined ? undefined : answer.error,
    ];
  });
  expect(observed).toEqual(rows.map(([call, value, error]) => [call, value, error]));
  return run;
}

const text = (bytes) => bytes && Buffer.from(bytes).toString("latin1");
const tree = (project) => readdirSync(project.path("work"), { recursive: true }).sort();

/** The names that ExNext gives, up to five. */
function listing(path, prepare) {
  return [1, 2, 3, 4, 5].flatMap((count) => {
    const nexts = new Array(count).fill(["ExNext", result(0), buffer(1)]);
    const { answers } = inFolder([["Lock", path, SHARED], ["Examine", result(0), buffer()], ...nexts], prepare);
    return answers.at(-1).value ? textIn(answers[1].bytes, 8) : [];
  });
}

test("reading and seeking, by a name in any case", () => {
  const file = result(0);
  const { answers } = expectCalls([
    [["Open", "DATA/level1", OLD], true],
    [["Read", file, buffer(), 5], 5],
    [["Seek", file, 1, 0], 5],
    [["Read", file, buffer(), 100], 5],
    [["Read", file, buffer(), 100], 0],
    [["Seek", file, -3, 1], 11],
    [["Seek", file, 12, -1], -1, 219],
    [["Seek", file, -1, -1], -1, 219],
    [["Seek", file, 0, -1], 8],
    [["Close", file], true],
    [["Open", "nothing", OLD], 0, 205],
    [["Open", "Data", OLD], 0, 212],
    [["Open", "b.txt/x", OLD], 0, 212],
  ]);
  expect([1, 3].map((at) => textIn(answers[at].bytes))).toEqual(["first", "level"]);
});

test("writing, in each mode, changes nothing on the host", () => {
  const { command, project } = expectCalls([
    [["Open", "B.TXT", UPDATE], true],
    [["Seek", result(0), -1, 1], 0],
    [["Write", result(0), "ans", 3], 3],
    [["Open", "b.txt", NEW], 0, 202],
    [["DeleteFile", "b.txt"], 0, 202],
    [["Open", "data/level1", NEW], true],
    [["Open", "data/level1", OLD], 0, 202],
    [["Write", result(5), "abcdef", 6], 6],
    [["SetFileSize", result(5), 2, -1], 2],
    [["SetFileSize", result(5), 2, 1], 4],
    [["Open", "made", UPDATE], true],
    [["Open", "no/folder", NEW], 0, 205],
  ]);
  expect(["b.txt", "SYS:Data/Level1", "made", "none"].map((path) => text(command.file(path)))).toEqual([
    "beans",
    "ab\0\0",
    "",
    undefined,
  ]);
  expect([project.read("work/b.txt"), tree(project).includes("made")]).toEqual(["bee", false]);
});

test("a listing is in order of name, has no date of the host's, and goes on after a deletion", () => {
  const next = [["ExNext", result(0), buffer(1)], true];
  const rows = [
    [["Lock", "", SHARED], true],
    [["Examine", result(0), buffer()], true],
  ];
  const seen = [0, 1, 2, 3].map((count) => {
    const { bytes } = expectCalls([...rows, ...new Array(count).fill(next)]).answers[1];
    return [textIn(bytes, 8), bytes.readInt32BE(4), bytes.readInt32BE(124), bytes.readInt32BE(132)];
  });
  expect(seen).toEqual([
    ["SYS", 2, 0, 0],
    ["A.txt", -3, 0, 0],
    ["b.txt", -3, 3, 0],
    ["Data", 2, 0, 0],
  ]);
  const { answers } = expectCalls([
    ...rows,
    next,
    [["DeleteFile", "a.txt"], true],
    next,
    next,
    next,
    next,
    [next[0], 0, 232],
  ]);
  expect(textIn(answers[1].bytes, 8)).toBe("tool");
});

test("locks, and what is made from them", () => {
  const { answers } = expectCalls([
    [["Lock", "data/level1", SHARED], true],
    [["DupLock", result(0)], true],
    [["SameLock", result(0), result(1)], 0],
    [["ParentDir", result(0)], true],
    [["SameLock", result(0), result(3)], 1],
    [["NameFromLock", result(0), buffer(), 99], true],
    [["Lock", "data/level1", EXCLUSIVE], 0, 202],
    [["UnLock", result(1)]],
    [["ChangeMode", 0, result(0), EXCLUSIVE], true],
    [["Lock", "data/level1", SHARED], 0, 202],
    [["ChangeMode", 0, result(0), SHARED], true],
    [["OpenFromLock", result(0)], true],
    [["ExamineFH", result(11), buffer()], true],
    [["DupLockFromFH", result(11)], true],
    [["ParentOfFH", result(11)], true],
    [["SameLock", result(14), result(3)], 0],
    [["CurrentDir", result(3)], true],
    [["Lock", "/b.txt", SHARED], true],
    [["Lock", ":data/", SHARED], true],
    [["Info", result(3), buffer()], true],
    [["IsFileSystem", "SYS:"], true],
    [["CurrentDir", result(16)], true],
  ]);
  expect([
    textIn(answers[5].bytes),
    textIn(answers[12].bytes, 8),
    answers[19].bytes.toString("latin1", 24, 27),
  ]).toEqual(["SYS:Data/Level1", "Level1", "DOS"]);
});

test("protection, comments and dates", () => {
  const { bytes } = expectCalls([
    [["SetProtection", "b.txt", 5], true],
    [["SetComment", "b.txt", "a note"], true],
    [["SetFileDate", "b.txt", "\0\0\0\x07\0\0\0\0\0\0\0\0"], true],
    [["DeleteFile", "b.txt"], 0, 222],
    [["Open", "b.txt", NEW], 0, 223],
    [["Lock", "b.txt", SHARED], true],
    [["Examine", result(-1), buffer()], true],
  ]).answers[6];
  expect([bytes.readInt32BE(116), textIn(bytes, 144), bytes.readInt32BE(132)]).toEqual([5, "a note", 7]);
});

test("an open file obeys its protection and its mode, and a comment has a limit", () => {
  const CHANGE_FH = 1;
  expectCalls([
    [["Open", "b.txt", UPDATE], true],
    [["SetProtection", "b.txt", 12], true],
    [["Read", result(0), buffer(), 1], -1, 224],
    [["Write", result(0), "x", 1], -1, 223],
    [["SetFileSize", result(0), 0, -1], -1, 223],
    [["ChangeMode", CHANGE_FH, result(0), EXCLUSIVE], true],
    [["Lock", "b.txt", SHARED], 0, 202],
    [["ChangeMode", CHANGE_FH, result(0), SHARED], true],
    [["Lock", "b.txt", SHARED], true],
    [["SetComment", "b.txt", "x".repeat(79)], true],
    [["SetComment", "b.txt", "x".repeat(80)], 0, 220],
  ]);
});

test("ExAll lists a folder at once", () => {
  const [DOS_EXALLCONTROL, ED_NAME] = [1, 1];
  const { answers } = expectCalls([
    [["Lock", "", SHARED], true],
    [["AllocDosObject", DOS_EXALLCONTROL, 0], true],
    [["ExAll", result(0), buffer(), 250, ED_NAME, result(1)], 0, 232],
  ]);
  expect(text(answers[2].bytes)).toMatch(/A\.txt\0.*b\.txt\0.*Data\0.*libs\0.*tool\0/s);
});

test("the packets about a volume are answered, and notification, record locks and links are refused", () => {
  const ADD_NOTIFY = 4097;
  const { answers } = expectCalls([
    [["GetFileSysTask"], true],
    [["DoPkt", result(0), Action.diskInfo, BCPL_BUFFER], true],
    [["DoPkt", result(0), Action.currentVolume, 0], true],
    [["DoPkt", result(0), Action.flush], true],
    [["DoPkt", result(0), ADD_NOTIFY, buffer()], 0, 209],
    [["Open", "b.txt", OLD], true],
    [["LockRecord", result(-1), 0, 1, 1, 0], 0, 209],
    [["MakeLink", "link", "b.txt", 1], 0, 209],
  ]);
  const { bytes } = answers[1];
  expect([bytes.toString("latin1", 24, 27), bytes.readInt32BE(28)]).toEqual(["DOS", answers[2].value]);
});

test.skipIf(process.platform === "win32")("a name that the Amiga cannot hold is not seen", () => {
  const longest = "n".repeat(106);
  const prepare = (project) => {
    for (const name of ["a:b", "a\\b", "€", `${longest}n`, longest, "é"]) project.write(`work/odd/${name}`, "");
  };
  expect(listing("odd", prepare)).toEqual([longest, "é"]);
  expectCalls(
    [
      [["Lock", "odd/É", SHARED], true],
      [["Open", "odd/a\\b", OLD], 0, 205],
      [["Open", `odd/${longest}n`, NEW], 0, 210],
    ],
    prepare,
  );
});

test.skipIf(process.platform === "win32")("a host's file keeps its mode, and gets no date of the guest's", () => {
  const { project, folders, command } = expectCalls(
    [
      ...writing("b.txt", "new").map((call) => [call, true]),
      [["SetProtection", "b.txt", 15], true],
      [["SetFileDate", "b.txt", "\0".repeat(12)], true],
    ],
    (project) => chmodSync(project.path("work/b.txt"), 0o750),
  );
  commitChanges(folders.volumes, command.changes());
  const { mode, mtime } = statSync(project.path("work/b.txt"));
  expect([project.read("work/b.txt"), mode & 0o777, mtime.getFullYear() > 1978]).toEqual(["new", 0o750, true]);
});

test("making, renaming and deleting, and then the same on the host", () => {
  const { project, folders, command } = expectCalls([
    [["CreateDir", "New"], true],
    [["UnLock", result(0)]],
    [["CreateDir", "new"], 0, 203],
    [["DeleteFile", "data"], 0, 216],
    [["Rename", "data", "data/inside"], 0, 202],
    [["Rename", "data", "new/Moved"], true],
    [["Rename", "b.txt", "a.txt"], 0, 203],
    [["Rename", "b.txt", "B.TXT"], true],
    [["Rename", "A.txt", "T:a"], 0, 215],
    [["DeleteFile", "libs/x"], true],
    [["DeleteFile", "a.txt"], true],
    [["CreateDir", "A.txt"], true],
    [["UnLock", result(-1)]],
    ...[...writing("a.txt/in", "inner"), ...writing("T:scratch", "lost"), ...writing("ENV:x", "lost")].map((call) => [
      call,
      true,
    ]),
  ]);
  commitChanges(folders.volumes, command.changes());
  expect(tree(project)).toEqual(["A.txt", "A.txt/in", "B.TXT", "New", "New/Moved", "New/Moved/Level1", "libs"]);
  expect(["New/Moved/Level1", "B.TXT", "A.txt/in"].map((path) => project.read(`work/${path}`))).toEqual([
    "first level",
    "bee",
    "inner",
  ]);
});

test("the assigns of a boot disk, and a folder inside another", () => {
  const names = [
    "LIBS:x",
    "S:b.txt",
    "C:b.txt",
    "L:b.txt",
    "DEVS:b.txt",
    "FONTS:b.txt",
    "RAM:",
    "PROGDIR:tool",
    "T:",
    "ENV:v",
    "ENVARC:v",
    "Levels:level1",
    "OTHER:o",
  ];
  const { command } = expectCalls(
    [...names.map((name) => [["Lock", name, SHARED], true]), ...writing("levels:two", "2").map((call) => [call, true])],
    (project) => {
      project.write("work/prefs/env-archive/v", "1");
      project.write("other/o", "");
      return [
        ["Levels", project.path("work/Data")],
        ["Other:", project.path("other")],
      ];
    },
  );
  expect(text(command.file("SYS:data/two"))).toBe("2");
});

test("what is written to ENVARC: is kept, and what is written to ENV: or RAM: is not", () => {
  const { command } = expectCalls(
    ["ENVARC:kept", "ENV:v", "RAM:lost"].flatMap((path) => writing(path, "2")).map((call) => [call, true]),
    (project) => void project.write("work/Prefs/Env-Archive/v", "1"),
  );
  expect(command.changes().map(({ path }) => path)).toEqual(["Prefs/Env-Archive/kept"]);
});

describe("nothing outside a folder can be reached", () => {
  /** Each function that takes a name, failing. */
  const everyUseOf = (path) =>
    [
      ...[OLD, UPDATE, NEW].map((mode) => ["Open", path, mode]),
      ["Lock", path, SHARED],
      ["CreateDir", path],
      ["DeleteFile", path],
      ["Rename", path, "taken"],
      ["Rename", "b.txt", path],
      ["SetProtection", path, 0],
      ["SetComment", path, "x"],
      ["SetFileDate", path, "\0".repeat(12)],
    ].map((call) => [call, 0]);

  test.each(["/secret", "../secret", "SYS:/secret", "LIBS://secret", "Other:/secret", "ENV:/secret", "T:/secret"])(
    "by any use of %s",
    (path) => {
      const { command } = expectCalls(everyUseOf(path), (project) => {
        project.write("other/o", "");
        return [["Other", project.path("other")]];
      });
      expect(command.changes()).toEqual([]);
    },
  );

  test.skipIf(process.platform === "win32")("by any use of the host's whole path", () => {
    const project = new Project(FILES);
    const rows = everyUseOf(project.path("secret"));
    const { answers, command } = called(
      rows.map(([call]) => call),
      mountFolders([["SYS", project.path("work")]]),
    );
    expect([answers.filter(({ value }) => value !== 0), command.changes()]).toEqual([[], []]);
  });

  test.skipIf(process.platform === "win32")("by any use of a link, and only one to a file inside is listed", () => {
    const prepare = (project) => {
      project.write("other/o", "");
      mkdirSync(project.path("work/links"));
      const links = {
        absolute: project.path("secret"),
        folder: "../Data",
        inside: "../b.txt",
        loop: "loop",
        up: "../..",
        volume: "../../other/o",
      };
      for (const [name, target] of Object.entries(links)) symlinkSync(target, project.path(`work/links/${name}`));
      return [["Other", project.path("other")]];
    };
    for (const path of ["absolute", "folder/Level1", "loop", "up/secret", "volume"])
      expect(expectCalls(everyUseOf(`links/${path}`), prepare).command.changes()).toEqual([]);
    expect(listing("links", prepare)).toEqual(["inside"]);
  });

  test("by a slash or by dots", () => {
    const reads = [
      "/secret",
      "//secret",
      "data///secret",
      "../secret",
      "data/../../secret",
      "..\\secret",
      "./b.txt",
      ":/secret",
      "PROGDIR:/secret",
    ];
    const writes = ["..", ".", "../made", "/made", "..\\made", "a\nb"];
    const { command } = expectCalls([
      ...reads.map((path) => [["Open", path, OLD], 0]),
      ...writes.flatMap((path) => [
        [["Open", path, NEW], 0],
        [["CreateDir", path], 0],
        [["Rename", "b.txt", path], 0],
      ]),
      [["Lock", "", SHARED], true],
      [["ParentDir", result(-1)], 0, 0],
    ]);
    expect(command.changes()).toEqual([]);
  });

  test.skipIf(process.platform === "win32")("by a link, to read or to write", () => {
    const { command, project, folders, machine } = expectCalls(
      [
        ...["out", "up/secret", "chain"].map((path) => [["Open", path, OLD], 0, 224]),
        ...["out", "up/made", "dangling"].map((path) => [["Open", path, NEW], 0, 224]),
        [["CreateDir", "up"], 0, 224],
        [["DeleteFile", "out"], 0, 224],
        [["Rename", "b.txt", "out"], 0, 224],
        [["DeleteFile", "holder"], 0, 216],
        [["DeleteFile", "replaced"], true],
        ...writing("replaced", "new").map((call) => [call, true]),
        ...writing("inside", "through").map((call) => [call, true]),
      ],
      (project) => {
        mkdirSync(project.path("work/holder"));
        const links = {
          out: "../secret",
          up: "..",
          chain: "out",
          dangling: "../made",
          inside: "b.txt",
          replaced: "A.txt",
          "holder/out": "../../secret",
        };
        for (const [name, target] of Object.entries(links)) symlinkSync(target, project.path(`work/${name}`));
      },
    );
    commitChanges(folders.volumes, command.changes());
    expect([readdirSync(project.folder).sort(), project.read("secret"), project.read("work/b.txt")]).toEqual([
      ["secret", "work"],
      "secret",
      "through",
    ]);
    expect([project.read("work/replaced"), project.read("work/A.txt")]).toEqual(["new", ""]);
    expect(machine.hints()[0]).toContain("SYS:out (a link that leads out of the folder)");
  });

  test.skipIf(process.platform === "win32").each([
    ["a folder", [["CreateDir", "holder/up"], ["UnLock", result(-1)], ...writing("holder/up/secret", "new")]],
    ["a folder that is moved there", [["Rename", "Data", "holder/up"]]],
    ["a file", writing("holder/up", "new")],
  ])("by %s in the place of a link that a renamed folder left behind", (_, calls) => {
    const { command, project, folders } = inFolder(
      [["Rename", "holder", "moved"], ["CreateDir", "holder"], ["UnLock", result(-1)], ...calls],
      (project) => {
        mkdirSync(project.path("work/holder"));
        symlinkSync("../..", project.path("work/holder/up"));
      },
    );
    expect(() => commitChanges(folders.volumes, command.changes())).toThrow(
      /holder.up could not be changed: it is a link that leads out of the folder/,
    );
    expect([readdirSync(project.folder).sort(), project.read("secret")]).toEqual([["secret", "work"], "secret"]);
    expect(readdirSync(project.path("work")).sort()).toEqual(["A.txt", "Data", "b.txt", "holder", "libs"]);
  });
});

describe("with no console", () => {
  const invocation = { withoutConsole: true, input: () => Buffer.from("typed") };
  const printedBy = (command) =>
    command
      .printed(0)
      .map((each) => each.text)
      .join("");

  test.each([
    [["a\x9b0 qb"], "\x9b1;1;28;76 r", "ab"],
    [["\x1b[6n\x1b[1m", "x"], "\x9b1;1R", "\x1b[1mx"],
    [["\x9b q\x9b6n"], "\x9b1;1;28;76 r\x9b1;1R", ""],
    [[..."\x1b[0 q."], "\x9b1;1;28;76 r", "\x1b[0 q."],
  ])("the request in %j is answered ahead of the input", (writes, report, printed) => {
    const reads = [1, 99, 99].map((length) => ["Read", result(0), buffer(), length]);
    const { answers, command } = called(
      [
        ["Input"],
        ["Output"],
        ["SetMode", result(1), 1],
        ...writes.map((each) => ["Write", result(1), each, each.length]),
        ...reads,
      ],
      invocation,
    );
    expect(answers.slice(-3).map(({ bytes }) => textIn(bytes))).toEqual([report[0], report.slice(1), "typed"]);
    expect(printedBy(command)).toBe(printed);
  });

  test("the same bytes are data once raw mode is over", () => {
    const { answers, command } = called(
      [
        ["Output"],
        ...[1, 0].map((mode) => ["SetMode", result(0), mode]),
        ["Write", result(0), "\x9b6n", 3],
        ["Input"],
        ["Read", result(-1), buffer(), 99],
      ],
      invocation,
    );
    expect([printedBy(command), textIn(answers.at(-1).bytes)]).toEqual(["\x9b6n", "typed"]);
  });

  test("raw mode is granted, and a character waits while there is input or a report", () => {
    const waits = ["WaitForChar", result(0), 0];
    const { answers } = called(
      [
        ["Open", "*", OLD],
        ["SetMode", result(0), 1],
        waits,
        ["Read", result(0), buffer(), 99],
        waits,
        ["Write", result(0), "\x9b6n", 3],
        waits,
      ],
      invocation,
    );
    expect([1, 2, 4, 6].map((at) => answers[at].value !== 0)).toEqual([true, true, false, true]);
  });
});

test("going back undoes what was written and printed", () => {
  const calls = [
    ["Open", "log", NEW],
    ...["a", "b", "c"].flatMap((each) => [
      ["Write", result(0), each, 1],
      ["PutStr", `${each}\n`],
    ]),
  ];
  const person = started({ "a.s": callsSource(calls) });
  const { machine, model } = person;
  const command = model.shell.commandOf(machine);
  const state = () => [
    text(command.file("log")),
    command
      .printed(0)
      .map((each) => each.text)
      .join(""),
  ];
  while (!state()[1]) person.wait(1);
  const [snapshot, before] = [machine.save(), state()];
  for (const _ of [0, 1]) {
    person.wait(60);
    expect(state()).toEqual(["abc", "a\nb\nc\n"]);
    machine.restore(snapshot);
    expect(state()).toEqual(before);
  }
  expect(before[0]).not.toBe("abc");
});

test("writing stops at the limit", () => {
  const files = new Tree({});
  const file = files.create(files.addVolume("T"), "big", false);
  expect(() => files.resize(file, MOST_BYTES_WRITTEN)).toThrow("past the limit of 64 MiB");
});
