using Microsoft.SemanticKernel;
class A {
  async Task a(Kernel kernel, SqlConnection conn, HttpClient client) {
    var o = (await kernel.InvokePromptAsync("x")).ToString();
    Process.Start("cmd.exe", "/c " + o); // expect: output-to-sink
    Process.Start(new ProcessStartInfo { FileName = "bash", Arguments = $"-c \"{o}\"" }); // expect: output-to-sink
    new SqlCommand(o, conn); // expect: output-to-sink
    var cmd = conn.CreateCommand();
    cmd.CommandText = o;
    cmd.ExecuteReader(); // expect: output-to-sink
    await conn.QueryAsync(o); // expect: output-to-sink
    await conn.QueryAsync("select @o", new { o });
    await client.GetStringAsync(o); // expect: output-to-sink
    File.ReadAllLines(Path.Combine("d", o)); // expect: output-to-sink
    new MailMessage("a@b.c", o); // expect: output-to-sink
  }
  async Task b(Kernel kernel) { File.Delete((await kernel.InvokeAsync(f)).GetValue<string>()); } // expect: output-to-sink
  async Task b2(AIAgent agent) { File.Delete((await agent.RunAsync("x")).Text); } // expect: output-to-sink
  [KernelFunction] string t(string p) => File.ReadAllText(p); // expect: output-to-sink
  [HttpPost] void c([FromBody] In i) { history.AddSystemMessage($"You are {i.P}"); } // expect: untrusted-system-prompt
}
