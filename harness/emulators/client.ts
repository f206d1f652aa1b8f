/** Drives an emulator with lines of JSON: a request on its stdin, and then one reply on its stdout. */

import { readFileSync, rmSync, statSync } from "node:fs";
import * as z from "zod";
import { type RemotePicture, Unsupported } from "../../machines/remote.ts";
import { EmulatorProcess, type Launch } from "./process.ts";
import { type Connection, Greeting, type Load } from "./protocol.ts";

const LARGEST_SIDE = 4096;
const BYTES_PER_PIXEL = 4;
const QUOTED_CHARACTERS = 80;

const whole = z.int().nonnegative();
const Refusal = z.union([z.object({ error: z.string() }), z.object({ unsupported: z.string() })]);
const Done = z.object({});
const Ran = z.object({ at: whole.optional() });
const side = z.int().min(1).max(LARGEST_SIDE);
const Drawn = z.object({ width: side, height: side, left: whole, top: whole, palette: z.array(whole).optional() });

const hex = (bytes: Uint8Array): string => Buffer.from(bytes).toString("hex");

export class EmulatorClient implements Connection {
  protected readonly child: EmulatorProcess;
  /** What ends a reply. Unless an emulator is known to print messages of its own, every line is one. */
  protected readonly replyPattern: RegExp = /\n/;
  private watched: readonly number[] = [];

  constructor(private readonly launch: Launch) {
    this.child = new EmulatorProcess(launch);
  }

  greet(): Promise<Greeting> {
    return this.reply("greeting", Greeting);
  }

  async load({ machine, configuration, firmware, state, disks }: Load): Promise<void> {
    await this.ask("load", Done, {
      machine,
      configuration,
      firmware: this.child.writeFile("firmware.rom", firmware),
      state: state && { ...state, bytes: hex(state.bytes) },
      disks: disks?.map((disk, drive) => this.child.writeFile(`disk${drive}.adf`, disk)),
    });
  }

  run(frames: number): Promise<number | undefined> {
    return this.running("run", { frames });
  }

  resume(): Promise<number | undefined> {
    return this.running("resume");
  }

  async watch(addresses: readonly number[]): Promise<void> {
    this.watched = addresses;
    await this.ask("watch", Done, { addresses });
  }

  async holdKeys(keys: readonly string[]): Promise<void> {
    await this.ask("keys", Done, { keys });
  }

  async read(address: number, length: number): Promise<Uint8Array> {
    const bytes = z.hex().length(2 * length);
    const reply = await this.ask("read", z.object({ bytes }), { address, length });
    return new Uint8Array(Buffer.from(reply.bytes, "hex"));
  }

  async write(address: number, bytes: Uint8Array): Promise<void> {
    await this.ask("write", Done, { address, bytes: hex(bytes) });
  }

  async registers(): Promise<Record<string, number>> {
    return (await this.ask("registers", z.object({ registers: z.record(z.string(), whole) }))).registers;
  }

  async picture(): Promise<RemotePicture> {
    const path = this.child.path("picture");
    rmSync(path, { force: true });
    const drawn = await this.ask("picture", Drawn, { path });
    const size = statSync(path, { throwIfNoEntry: false })?.size ?? 0;
    if (size !== BYTES_PER_PIXEL * drawn.width * drawn.height)
      throw this.child.error(`wrote ${size} bytes for a picture of ${drawn.width}×${drawn.height}`);
    return { ...drawn, pixels: new Uint32Array(new Uint8Array(readFileSync(path)).buffer) };
  }

  close(): Promise<void> {
    return this.child.close();
  }

  protected ask<Answer>(request: string, answer: z.ZodType<Answer>, details: object = {}): Promise<Answer> {
    this.child.send(`${JSON.stringify({ do: request, ...details })}\n`);
    return this.reply(`reply to "${request}"`, answer);
  }

  private async running(request: string, details?: object): Promise<number | undefined> {
    const { at } = await this.ask(request, Ran, details);
    if (at !== undefined && !this.watched.includes(at))
      throw this.child.error(`stopped at ${at}, which is not watched`);
    return at;
  }

  private async reply<Answer>(what: string, answer: z.ZodType<Answer>): Promise<Answer> {
    const line = (await this.child.receive(this.replyPattern)).trimEnd().split("\n").at(-1)!;
    const nonsense = (why: string): Error =>
      this.child.error(`gave a ${what} that makes no sense (${why}): ${line.slice(0, QUOTED_CHARACTERS)}`);
    let json: unknown;
    try {
      json = JSON.parse(Buffer.from(line, "latin1").toString());
    } catch {
      throw nonsense("it is not JSON");
    }
    const { data: refusal } = Refusal.safeParse(json);
    if (refusal && "error" in refusal) throw this.child.error(`refused: ${refusal.error}`);
    if (refusal) throw new Unsupported(`${this.launch.name ?? this.launch.command} says: ${refusal.unsupported}`);
    const { data, error } = answer.safeParse(json);
    if (error) throw nonsense([...error.issues[0]!.path, error.issues[0]!.message].join(": "));
    return data;
  }
}
