/** Clips as evidence, and the files that `run` and `--publish` make. */

import { spawnSync } from "node:child_process";
import { existsSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { GifReader } from "omggif";
import { describe, expect, test } from "vitest";
import { framesOf, MovieMaker, readMovie } from "../harness/base/clips/movie.ts";
import { writeVideo } from "../harness/base/clips/video-file.ts";
import { decodeWav, encodeWav } from "../harness/base/clips/wav.ts";
import { colourOf, toRgba } from "../harness/base/pictures.ts";
import { readPng } from "../harness/base/png.ts";
import { start } from "../harness/library/index.ts";
import { spectrum48k } from "../machines/spectrum/model.ts";
import { Project, projectWith, verdict } from "./support/project.ts";

const SHOW = '10 FOR n=0 TO 2: PRINT AT n,n;"*": BEEP .05,n: NEXT n\n20 GO TO 20';
const CLIP = "load: instant\nlookahead: 0\nsteps: [record: a, wait: 15, clip: a]\n";
const TAPE = spectrum48k.files.package([{ name: "b.bas", content: "10 STOP" }], "b", ".tap");
const BASE = "evidence/a.case/base";
const hasFfmpeg = spawnSync("ffmpeg", ["-version"]).status === 0;

function kept(yaml = CLIP, listing = SHOW, files = {}) {
  const project = projectWith(listing, yaml, files);
  expect(project.test({ update: true })).toMatchObject({ status: "passed" });
  return project;
}

const bytesIn = (project, name) => readFileSync(project.path(name));

/** Each frame, drawn over the one before, with its hundredths of a second. */
function gifFrames(bytes) {
  const reader = new GifReader(bytes);
  const canvas = new Uint8Array(4 * reader.width * reader.height);
  return Array.from({ length: reader.numFrames() }, (_, frame) => {
    reader.decodeAndBlitFrameRGBA(frame, canvas);
    return { width: reader.width, height: reader.height, data: canvas.slice(), delay: reader.frameInfo(frame).delay };
  });
}

describe("formats", () => {
  const palette = Array.from({ length: 400 }, (_, colour) => colour * 0x00a3d7);
  const picture = (colourAt) =>
    toRgba({ width: 20, height: 20, palette, pixels: new Uint16Array(400).map((_, at) => colourAt(at)) });
  const pictures = [picture(() => 1), picture((at) => (at === 45 ? 2 : 1)), picture((at) => at % 200)];
  const gifOf = (frames, framesPerSecond) => {
    const project = new Project();
    writeVideo(project.path("a.gif"), framesPerSecond, {}, (add) => void frames.forEach(add));
    return gifFrames(bytesIn(project, "a.gif"));
  };

  test("an animated PNG gives back every frame, however long one stays and whatever its colours", () => {
    const frames = [...pictures, ...Array(1400).fill(picture((at) => at)), pictures[0]];
    const maker = new MovieMaker(50.08);
    for (const frame of frames) maker.add(frame);
    const movie = maker.end();
    expect(readMovie(movie.apng, 50.08)).toEqual(movie);
    expect([...framesOf(movie)].map(({ data }, at) => Buffer.compare(data, frames[at].data))).toEqual(
      frames.map(() => 0),
    );
  });

  test("a GIF has the same pixels, as another library reads it", () => {
    const frames = gifOf([pictures[0], ...pictures], 50.08);
    expect(frames).toEqual(pictures.map((each, at) => ({ ...each, delay: at === 0 ? 4 : 2 })));
  });

  test("a GIF of 60 frames a second keeps time with no delay that a browser would stretch", () => {
    const frames = Array.from({ length: 60 }, (_, at) => picture((pixel) => (pixel + at) % 400));
    expect(gifOf(frames, 60).map(({ delay }) => delay)).toEqual(Array(50).fill(2));
  });
});

describe("a clip in a case", () => {
  test("is kept, holds again, verifies, and goes with its steps", () => {
    const project = kept();
    expect(readdirSync(project.path(BASE))).toEqual(["a.apng", "a.wav", "record.json"]);
    expect(project.test({ update: true }).updated).toEqual([]);
    expect([project.test().status, project.verify({ replay: true }).status]).toEqual(["passed", "passed"]);
    project.edit("a.case.yaml", "record: a", "record: { name: a, keep: video }");
    expect(project.test({ update: true }).removed).toEqual(["base/a.wav"]);
  });

  test("has only the frames that pass, though steps look ahead", async () => {
    const project = new Project();
    for (const [name, between] of Object.entries({
      plain() {},
      ahead: (computer) => computer.finish().variable("n"),
    })) {
      const computer = (await start({ name: "a.bas", content: SHOW }, { load: "instant" })).record("a").wait(3);
      between(computer);
      computer.wait(9).clip("a");
      for (const extension of ["wav", "apng"]) computer.writeClip("a", project.path(`${name}.${extension}`));
    }
    expect(decodeWav(bytesIn(project, "plain.wav")).samples.some((sample) => sample > 1000)).toBe(true);
    for (const extension of ["wav", "apng"])
      expect(bytesIn(project, `ahead.${extension}`).equals(bytesIn(project, `plain.${extension}`))).toBe(true);
  });

  test.each([
    ["a.bas", "BEEP .05,n", "BEEP .05,2*n", /sounds different after 0\.\d+ s \(frame \d+ of the run\)/],
    ["a.bas", '"*"', '"+"', /differs in \d+ pixels, the first at .*, in its frame [12] /],
    ["a.case.yaml", "15", "16", /has 16 frames, not 15|has 0.319 s of sound, not 0.300 s/],
  ])("names where it first differs after %s has %s as %s", (file, from, to, message) => {
    const project = kept();
    project.edit(file, from, to);
    const { finding } = project.test().runs[0];
    expect(finding.message).toMatch(message);
    expect(finding.clips.map((path) => existsSync(path))).toEqual([true, true]);
  });

  test("verify rejects a changed sample, a damaged file and a missing one", () => {
    const project = kept();
    const complaint = () => project.verify().runs[0].finding.message;
    const sound = decodeWav(bytesIn(project, `${BASE}/a.wav`));
    sound.samples[5000]++;
    project.write(`${BASE}/a.wav`, encodeWav(sound));
    expect(complaint()).toBe("a.wav is not the sound in the record");
    project.write(`${BASE}/a.apng`, bytesIn(project, `${BASE}/a.apng`).subarray(0, 200));
    expect(complaint()).toContain("a.apng cannot be read as video: it is truncated");
    rmSync(project.path(`${BASE}/a.apng`));
    expect(complaint()).toContain("lacks a file");
    expect(project.test().runs[0].finding.message).toContain('no clip "a" is retained');
  });

  test("its oracle reads the samples and the pictures, in verify too", () => {
    const oracle = `export function loud({ clip }) {
      const moves = new Set([...clip.pictures()].map(({ pixels }) => pixels[48 * 352 + 2 * 352 + 50])).size;
      return clip.samples()[0].some((sample) => sample > 5000) && moves > 0 ? true : "too quiet";
    }`;
    const yaml = "load: instant\noracle: o.js\nsteps: [record: a, wait: 4, clip: { name: a, oracle: loud }]";
    const project = kept(yaml, SHOW, { "o.js": oracle });
    project.edit("o.js", "5000", "30000");
    expect(project.verify().runs[0].finding.message).toContain("(too quiet)");
  });

  test("a control that only a clip's timing caught is marked", () => {
    const controls = 'controls: { remark: { edit: { from: "10 ", to: "5 REM\\n10 " }, fails: { step: a } } }';
    expect(kept(CLIP + controls).test().runs[1]).toMatchObject({ outcome: "caught", luck: expect.any(String) });
  });

  test.each([
    ["10 STOP", "wait: 9, record: a, wait: 5, clip: a", "had ended by the end of the clip"],
    [SHOW, "record: a, clip: a", "no frame has passed"],
    [SHOW, "record: a, wait: 5, screen: X", "no step ends this clip"],
    [SHOW, "wait: 5, clip: a", "no `record` step has started"],
    [SHOW, "record: a, wait: 601s, clip: a", "past the limit of 10 minutes"],
    [SHOW, "record: { name: a, region: { width: 400, height: 9 } }, wait: 5, clip: a", "is not inside"],
  ])("%j with %s is refused", (listing, steps, message) => {
    const result = verdict(listing, `load: instant\nsteps: [${steps}]`);
    expect(result.message ?? result).toContain(message);
  });
});

describe("publishing", () => {
  const STEPS = `load: instant\nlookahead: 0
steps: [record: { name: a, region: paper }, wait: 15, clip: a, screenshot: { name: end, mask: { row: 0 } }]\n`;

  test("writes the chosen names in the chosen palette, scale and crop, with no mask", () => {
    const files = "{ x/end.png: end, x/a.gif: { from: a, scale: 1 }, a.wav: a }";
    const project = kept(`${STEPS}publish: { palette: 205, scale: 3, crop: { rows: 3, columns: 4 }, files: ${files} }`);
    expect(project.test({ publish: project.path("site") }).published).toHaveLength(3);
    const picture = readPng(project.path("site/x/end.png"));
    expect([picture.width, picture.height, colourOf(picture, 0)]).toEqual([96, 72, 0xcdcdcd]);
    const last = gifFrames(bytesIn(project, "site/x/a.gif")).at(-1);
    const sampled = Array.from({ length: 32 * 24 }, (_, at) => colourOf(picture, 3 * 96 * (at >> 5) + 3 * (at & 31)));
    expect(sampled.map((_, at) => colourOf(last, at))).toEqual(sampled);
    expect(sampled).toContain(0);
    expect(bytesIn(project, "site/a.wav").equals(bytesIn(project, `${BASE}/a.wav`))).toBe(true);
  });

  test("names each file by default, and writes none for a case that fails", () => {
    const project = projectWith(SHOW, STEPS);
    expect([project.test({ publish: project.path("site") }).status, existsSync(project.path("site"))]).toEqual([
      "failed",
      false,
    ]);
    project.test({ update: true, publish: project.path("site") });
    expect(readdirSync(project.path("site/a"))).toEqual(["a.gif", "a.wav", "end.png"]);
  });

  test.each([
    ["{ a.wav: a, a.gif: { from: a, crop: { width: 8, height: 8 } } }", "not inside the clip's region"],
    ["{ a.wav: a, a.png: { from: end, crop: { width: 999, height: 8 } } }", "not inside"],
    ["{ a.wav: a, b.tap: saved }", "b.tap is one of the files that the run reads"],
  ])("changes no file if it cannot write all of %s", (files, message) => {
    const yaml = `${STEPS.replace("steps: [", "steps: [tape: b.tap, ")}publish: { files: ${files} }`;
    const project = projectWith(SHOW, yaml, { "b.tap": TAPE });
    const before = readdirSync(project.folder);
    expect(project.test({ update: true, publish: project.folder }).problems.join()).toContain(message);
    expect(readdirSync(project.folder)).toEqual(before);
  });

  test("the library measures a crop on the whole screen, though the clip has a region", async () => {
    const computer = await start({ name: "a.bas", content: SHOW }, { load: "instant" });
    const path = new Project({}).path("a.png");
    computer.record("a", { region: "paper" }).wait(2).clip("a").writeClip("a", path, { crop: "paper" });
    expect(readPng(path)).toMatchObject({ width: 256, height: 192 });
  });

  test.each([
    ["files: { ../a.gif: a }", "must be a path inside"],
    ["files: { a.gif: end }", "must end in .png"],
    ["files: { a.gif: b }", "There are: end, a"],
    ["files: { a.gif: a, A.gif: a }", "differ only in their capitals"],
    ["palette: 300", "is not a palette"],
    ["scale: 9", "from 1 to 8"],
  ])("refuses %s", (publish, message) => {
    expect(verdict(SHOW, `${STEPS}publish: { ${publish} }`)).toContain(message);
  });
});

describe("the commands", () => {
  const RUN = ["run", "a.bas", "--load", "instant", "--frames", "25"];

  test("run writes sound and video, and says that an MP4 needs ffmpeg", async () => {
    const project = new Project({ "a.bas": SHOW });
    await project.command([...RUN, "--audio", "a.wav", "--video", "a.gif", "--crop", "16x8+48+48", "--scale", "2"]);
    expect(decodeWav(bytesIn(project, "a.wav")).samples.length).toBe(Math.floor((25 * 69_888 * 44_100) / 3_500_000));
    const frames = gifFrames(bytesIn(project, "a.gif"));
    expect([frames[0].width, frames.reduce((sum, { delay }) => sum + delay, 0)]).toEqual([32, 50]);
    const { exitCode, stderr } = await project.command([...RUN, "--video", "a.mp4"], { PATH: project.folder });
    expect([exitCode, stderr]).toEqual([2, expect.stringContaining("an MP4 needs ffmpeg")]);
    expect(readdirSync(project.folder)).toEqual(["a.bas", "a.gif", "a.wav"]);
  });

  test("run does not save over its own tape", async () => {
    const project = new Project({ "b.tap": TAPE });
    const { exitCode, stderr } = await project.command(["run", "b.tap", "--saved", "./b.tap"]);
    expect([exitCode, stderr]).toEqual([2, expect.stringContaining("would be lost")]);
  });

  test.skipIf(!hasFfmpeg)("an MP4 has every frame, and the sound", () => {
    const project = kept(`${CLIP}publish: { crop: { width: 31, height: 31 }, files: { a.mp4: a } }`);
    project.test({ publish: project.folder });
    const words = ["-v", "error", "-show_entries", "stream=codec_type,nb_frames", "-of", "csv", project.path("a.mp4")];
    expect(spawnSync("ffprobe", words, { encoding: "utf8" }).stdout).toMatch(/video,15\n.*audio/);
  });

  test("two cases cannot publish one file, and the report plays their clips", async () => {
    const yaml = `program: a.bas\n${CLIP}publish: { files: { a.wav: a } }`;
    const project = new Project({ "a.bas": SHOW, "a.case.yaml": yaml, "b.case.yaml": yaml });
    const reporters = ["--reporter", "list", "--reporter", "html=a.html"];
    const { exitCode, stdout } = await project.command([
      "test",
      "--update",
      "--publish",
      "site",
      "--jobs",
      "1",
      ...reporters,
    ]);
    expect([exitCode, stdout]).toEqual([2, expect.stringContaining("site/a.wav is published by a.case.yaml too")]);
    for (const name of ["a.wav", "a.apng"])
      expect(project.read("a.html")).toContain(bytesIn(project, `${BASE}/${name}`).toString("base64"));
  });
});
