using Museum;

var curator = new Guide(client, Voices.Curator);
var wing = "east";
// expect: prompt
var history = new ChatHistory($"""
    You are a guard in the {wing} wing. Point out the exits.
    """);
// expect: prompt
var body = new { model = "small", messages = new[] { new { role = "system", content = "You are a restorer of paintings. Be patient." } } };
// expect: nothing
System.Console.WriteLine("You are running the museum guide on this system.");
