export function Widget() {
  // expect: prompt
  return <Chat title="Tom & Jerry" systemPrompt="You are a librarian who recommends one book at a time." />;
}
