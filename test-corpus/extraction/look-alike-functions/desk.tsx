// expect: prompt
const SAMPLE = `You review code for the harbour office. Answer in this shape:
}
function brief() {
  return "inside a text";
}
${[1].map((n) => { return `}${n}`; })}`;

// expect: nothing
const quoteless = (text: string) => {
  return text.replace(/['"`{]/g, "");
};

function Note() {
  return <p>Don't moor at {pier}</p>;
}

function brief() {
  // expect: prompt
  return "You brief the pilots on tides and traffic before each shift.";
}

// expect: prompt
const first = () => {}, TIDES = "You tell sailors the times of high and low water.";

// expect: nothing
class Desk {
  constructor(private persona: string) {}

  @logged()
  async ask(question: string): Promise<{ text: string }> {
    return generateText({ system: this.persona, prompt: question });
  }

  review = async () => {
    await generateText({ system: SAMPLE });
    await generateText({ system: brief() });
    await generateText({ system: TIDES });
  };
}

// expect: prompt
new Desk("You answer questions about berths and fees, briefly.");
