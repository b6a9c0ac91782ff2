// Steps through the figures that trace_page.py writes.

const ROOT = -1;
const KEYS = { Home: "first", ArrowLeft: "previous", ArrowRight: "next", End: "last" };

function element(tag, properties, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children);
  return node;
}

class Stepper {
  constructor(figure) {
    const { words, states } = JSON.parse(figure.dataset.trace);
    Object.assign(this, { figure, words, states, index: 0, heightAtClick: Infinity });
    this.rows = [...this.find("tbody").rows];
    this.wordNodes = figure.querySelectorAll(".word");
    figure.addEventListener("click", ({ target }) => {
      this.heightAtClick = heightInView(this);
      const row = this.rows.indexOf(target.closest("tr"));
      if (target.matches("button")) this.press(target.name);
      else if (row >= 0) this.go(row);
    });
    this.show();
  }

  find(selector) {
    return this.figure.querySelector(selector);
  }

  destination(button) {
    const last = this.states.length - 1;
    const previous = Math.max(this.index - 1, 0);
    return { first: 0, previous, next: Math.min(this.index + 1, last), last }[button];
  }

  press(button) {
    this.go(this.destination(button));
  }

  go(index) {
    this.index = index;
    const focus = this.wordNodes[this.show()];
    reveal(this.find(".steps"), this.rows[index], "top", "bottom", 56);
    if (focus) revealWord(focus);
  }

  // Returns the word that the step is most about.
  show() {
    const state = this.states[this.index];
    const [stack, buffer] = [0, 1].map((side) => this.replay(side));
    this.showWords(stack, buffer);
    this.showArcs(state);
    this.showChoice(state);
    this.rows.forEach((row, index) => (row.ariaCurrent = index === this.index ? "step" : null));
    for (const button of this.figure.querySelectorAll("button")) {
      // A button that is really disabled would lose the focus, and with it the keys.
      button.ariaDisabled = this.destination(button.name) === this.index;
    }
    const count = this.states.length - 1;
    this.find("output").value = state.move ? `Step ${this.index + 1} of ${count}` : "End";
    return state.word ?? [buffer[0], stack[0]].find((word) => word >= 0);
  }

  // The stack from its top, or the buffer from its front.
  replay(side) {
    const words = [];
    for (const { changes } of this.states.slice(0, this.index + 1)) {
      const [kept, ...added] = changes[side];
      words.splice(kept, Infinity, ...added);
    }
    return words.reverse();
  }

  showWords(stack, buffer) {
    const item = (word) =>
      element("li", {}, element("bdi", {}, word === ROOT ? "ROOT" : this.words[word]));
    this.find(".stack").replaceChildren(...stack.map(item));
    this.find(".buffer").replaceChildren(...buffer.map(item));
    this.wordNodes.forEach((node, word) => {
      node.classList.toggle("stacked", stack.includes(word));
      node.classList.toggle("finished", !stack.includes(word) && !buffer.includes(word));
    });
  }

  showArcs(state) {
    const built = new Set(this.states.slice(0, this.index + 1).map(({ word }) => word));
    for (const arrow of this.figure.querySelectorAll(".displacy-arrow")) {
      const word = Number(arrow.dataset.word);
      arrow.classList.toggle("unbuilt", !built.has(word));
      arrow.classList.toggle("new", word === state.word);
    }
  }

  showChoice({ move: chosen, action = "done", chances = {} }) {
    const bar = ([move, value]) => {
      const className = move === chosen ? "chosen" : "";
      return element("span", { className }, move, element("progress", { value }), value.toFixed(3));
    };
    this.find(".action").textContent = action;
    this.find(".moves").replaceChildren(...Object.entries(chances).map(bar));
  }
}

const steppers = [...document.querySelectorAll(".trace")].map((figure) => new Stepper(figure));

function heightInView({ figure }) {
  const { top, bottom } = figure.getBoundingClientRect();
  return Math.max(0, Math.min(bottom, innerHeight) - Math.max(top, 0));
}

// The figure in use keeps the keys until it is scrolled mostly away. Then the one most in view
// takes them. A click chooses a figure, however little of it shows.
function stepperForKeys(focus) {
  const [leader] = steppers.toSorted((a, b) => heightInView(b) - heightInView(a));
  if (!leader || !heightInView(leader)) return null;
  const inUse = steppers.find(({ figure }) => figure.contains(focus));
  if (!inUse) return leader;
  const enough = Math.min(heightInView(leader) / 2, inUse.heightAtClick);
  if (heightInView(inUse) >= enough) return inUse;
  inUse.heightAtClick = Infinity;
  return leader;
}

document.addEventListener("keydown", (event) => {
  if (!(event.key in KEYS) || event.altKey || event.ctrlKey || event.metaKey) return;
  const stepper = stepperForKeys(event.target);
  if (!stepper) return;
  event.preventDefault();
  stepper.figure.focus({ preventScroll: true });
  stepper.press(KEYS[event.key]);
});
