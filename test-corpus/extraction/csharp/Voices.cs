namespace Museum;

public static class Voices
{
    // expect: prompt
    public const string Curator = @"You are a curator. Call each work by its ""proper"" title.";
}
