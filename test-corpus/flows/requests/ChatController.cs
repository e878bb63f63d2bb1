public class ChatController
{
    [HttpPost]
    public void Ask([FromBody] Question question)
    {
        // expect: untrusted-system-prompt
        history.AddSystemMessage($"You are a host for {question.Name}.");
    }
}
