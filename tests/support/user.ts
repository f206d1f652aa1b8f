/** Someone at the keyboard of a machine, who notes each report and crash. */

export class Person {
  events = [];

  constructor(model, machine) {
    this.model = model;
    this.machine = machine;
    this.board = machine.board;
  }

  wait(frames) {
    for (let frame = 0; frame < frames; frame++) {
      const event = this.machine.runFrame();
      if (event) this.events.push(event);
    }
    return this;
  }

  play(frames) {
    for (const keys of frames) {
      this.machine.holdKeys(keys);
      this.wait(1);
    }
    return this;
  }

  press(key, hold, gap) {
    return this.play([...Array(hold).fill(this.model.keyboard.chord(key)), ...Array(gap).fill([])]);
  }

  type(text) {
    return this.play(this.machine.type(text));
  }

  get text() {
    return this.model.screen.readText(this.machine.display(), this.machine.glyphs()).rows.map((row) => row.trimEnd());
  }
}
