/** The two game ports: a mouse or a second joystick in port 0, and a joystick in port 1. */

/** By port, the names of each switch. A mouse's buttons are on the same pins as a joystick's. */
const STICKS = ["JOY0_", "JOY_"];
const DIRECTIONS = ["UP", "DOWN", "LEFT", "RIGHT"];
export const LEFT_BUTTON = ["MOUSE_LEFT", "JOY0_FIRE"];
const FIRST_BUTTONS = [LEFT_BUTTON, ["FIRE"]];
const SECOND_BUTTONS = [["MOUSE_RIGHT", "JOY0_FIRE2"], ["FIRE2"]];
const MIDDLE_BUTTON = "MOUSE_MIDDLE";

export const SWITCHES: readonly string[] = [
  ...STICKS.flatMap((stick) => DIRECTIONS.map((direction) => stick + direction)),
  ...[...FIRST_BUTTONS, ...SECOND_BUTTONS].flat(),
  MIDDLE_BUTTON,
];

export const CIA_FIRE_0 = 0x40;
const Potgo = { start: 0x0001, datlx: 0x0100, datly: 0x0400, data: 0x5500 } as const;
/** A program tells direction from the change in an 8-bit counter, so one frame's movement must stay below 128. */
const MOST_COUNTS_PER_FRAME = 100;
/** After START, Paula empties the pins' capacitors for so many lines before she counts. */
const DISCHARGE_LINES = 8;

/** Where the CPU sees a switch: its port, and the bits of a register's word that it changes. */
export interface Wiring {
  readonly port: number;
  readonly register: "joydat" | "pra" | "potgor";
  readonly bits: number;
}

export const WIRING: ReadonlyMap<string, Wiring> = new Map([
  ...STICKS.flatMap((stick, port) => {
    const wired = (names: readonly string[], register: Wiring["register"], bits: number): [string, Wiring][] =>
      names.map((name) => [name, { port, register, bits }]);
    return [
      ...wired([`${stick}UP`, `${stick}LEFT`], "joydat", 0x0300),
      ...wired([`${stick}DOWN`, `${stick}RIGHT`], "joydat", 0x0003),
      ...wired(FIRST_BUTTONS[port]!, "pra", CIA_FIRE_0 << port),
      ...wired(SECOND_BUTTONS[port]!, "potgor", Potgo.datly << (4 * port)),
    ];
  }),
  [MIDDLE_BUTTON, { port: 0, register: "potgor", bits: Potgo.datlx }],
]);

export class GamePorts {
  /** The switches that are closed, and those that were as the latest frame began. */
  closed: readonly string[] = [];
  closedAtFrameStart: readonly string[] = [];
  /** The first buttons, as the lines of CIA-A's port A that they pull low. */
  fire = 0;
  /** Whether the last click was kept from the ROM. */
  hidesClick = false;
  /** The pot pins, as POTGOR has them, that have not been high since START. */
  charging = 0;
  private potgo = 0;
  private potButtons = 0;
  private dischargeLinesLeft = 0;
  /** X and Y, for port 0 and then port 1. */
  private readonly potCounters = new Uint8Array(4);
  /** Horizontal and vertical, for port 0 and then port 1. */
  private readonly counters = new Uint8Array(4);
  /** The low two bits that the joysticks last gave each counter. */
  private readonly phases = [0, 0, 0, 0];
  private readonly movementLeft = [0, 0];

  hold(switches: readonly string[]): void {
    const closed = (names: readonly string[]): boolean => names.some((name) => switches.includes(name));
    this.closed = switches.filter((name) => WIRING.has(name));
    this.fire = 0;
    this.potButtons = closed([MIDDLE_BUTTON]) ? Potgo.datlx : 0;
    for (const [port, stick] of STICKS.entries()) {
      const [up, down, left, right] = DIRECTIONS.map((direction) => Number(closed([stick + direction])));
      this.turn(2 * port, (right! << 1) | (down! ^ right!));
      this.turn(2 * port + 1, (left! << 1) | (up! ^ left!));
      if (closed(FIRST_BUTTONS[port]!)) this.fire |= CIA_FIRE_0 << port;
      if (closed(SECOND_BUTTONS[port]!)) this.potButtons |= Potgo.datly << (4 * port);
    }
  }

  /** Gives the frames in which the counters will have moved. */
  moveMouse(right: number, down: number): number {
    this.movementLeft[0]! += right;
    this.movementLeft[1]! += down;
    return Math.ceil(Math.max(...this.movementLeft.map(Math.abs)) / MOST_COUNTS_PER_FRAME);
  }

  nextFrame(): void {
    this.closedAtFrameStart = this.closed;
    for (const [axis, left] of this.movementLeft.entries()) {
      const counts = Math.min(Math.max(left, -MOST_COUNTS_PER_FRAME), MOST_COUNTS_PER_FRAME);
      this.counters[axis]! += counts;
      this.movementLeft[axis] = left - counts;
    }
  }

  joydat(port: number): number {
    return (this.counters[2 * port + 1]! << 8) | this.counters[2 * port]!;
  }

  /** It sets the top six bits of each counter. */
  writeJoytest(word: number): void {
    for (const [index, counter] of this.counters.entries())
      this.counters[index] = ((word >> (8 * (index & 1))) & 0xfc) | (counter & 3);
  }

  writePotgo(word: number): void {
    this.potgo = word;
    if (!(word & Potgo.start)) return;
    this.potCounters.fill(0);
    this.charging = Potgo.data;
    this.dischargeLinesLeft = DISCHARGE_LINES;
  }

  /** A counter runs until its pin is high. With no paddle, that is at once or when the button is let go. */
  countPotLine(): void {
    if (this.dischargeLinesLeft > 0) {
      this.dischargeLinesLeft--;
      return;
    }
    this.charging &= ~this.potgor;
    for (let pin = 0; pin < 4; pin++) if (this.charging & (Potgo.datlx << (2 * pin))) this.potCounters[pin]!++;
  }

  potdat(port: number): number {
    return (this.potCounters[2 * port + 1]! << 8) | this.potCounters[2 * port]!;
  }

  /** A pin is high unless a button, or POTGO as an output, pulls it low. */
  get potgor(): number {
    return Potgo.data & ~this.potButtons & ~((this.potgo >> 1) & ~this.potgo);
  }

  /** The switches are on the pins of a mouse's quadrature signals, so they set a counter's low bits, and can carry. */
  private turn(index: number, phase: number): void {
    if (phase === this.phases[index]) return;
    const counter = this.counters[index]!;
    const change = phase - (counter & 3);
    this.counters[index] = counter + (Math.abs(change) === 3 ? -change / 3 : change);
    this.phases[index] = phase;
  }
}
