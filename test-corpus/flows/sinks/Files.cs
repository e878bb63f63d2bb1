using Microsoft.SemanticKernel;

public class Files
{
    [KernelFunction]
    // expect: output-to-sink
    public string Read(string path) => File.ReadAllText(path);
}
