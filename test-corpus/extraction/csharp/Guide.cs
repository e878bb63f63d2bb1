namespace Museum;

public class Guide(IChatClient client, string brief)
{
    public async Task<string> AskAsync(string question)
    {
        List<ChatMessage> messages = [new(ChatRole.System, brief), new(ChatRole.User, question)];
        return (await client.GetResponseAsync(messages)).Text;
    }
}
