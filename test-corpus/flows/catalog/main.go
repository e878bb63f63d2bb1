package main
import ("os"; "os/exec"; "net/http"; "fmt"; "encoding/json"; "database/sql"; "github.com/gin-gonic/gin"; openai "github.com/sashabaranov/go-openai"; "github.com/mark3labs/mcp-go/mcp"; "github.com/tmc/langchaingo/llms"; "github.com/go-chi/chi/v5"; "html/template")
func a(ctx context.Context, c *openai.Client, d *sql.DB, w http.ResponseWriter) {
	r, _ := c.CreateChatCompletion(ctx, req)
	out := r.Choices[0].Message.Content
	exec.Command("sh", "-c", out).Run() // expect: output-to-sink
	exec.Command("ls", out).Run()
	parts := strings.Fields(out)
	exec.Command(parts[0], parts[1:]...).Run() // expect: output-to-sink
	d.Query(out) // expect: output-to-sink
	d.QueryContext(ctx, out) // expect: output-to-sink
	d.QueryContext(ctx, "select ?", out)
	pool.Query(ctx, out) // expect: output-to-sink
	d.Exec(fmt.Sprintf("delete from %s", out)) // expect: output-to-sink
	http.Get(out) // expect: output-to-sink
	os.ReadFile(filepath.Join("d", out)) // expect: output-to-sink
	os.WriteFile("a", []byte(out), 0644)
	var args struct{ Cmd string }
	json.Unmarshal([]byte(r.Choices[0].Message.ToolCalls[0].Function.Arguments), &args)
	exec.Command("bash", "-c", args.Cmd) // expect: output-to-sink
	_ = template.HTML(out) // expect: output-to-sink
}
func b(ctx context.Context, llm llms.Model) {
	r, _ := llm.GenerateContent(ctx, m)
	exec.Command("sh", "-c", r.Choices[0].Content) // expect: output-to-sink
}
func h(w http.ResponseWriter, r *http.Request) {
	var in struct{ P string }
	json.NewDecoder(r.Body).Decode(&in)
	_ = openai.ChatCompletionMessage{Role: openai.ChatMessageRoleSystem, Content: in.P} // expect: untrusted-system-prompt
	_ = openai.SystemMessage(r.URL.Query().Get("p")) // expect: untrusted-system-prompt
	_ = openai.SystemMessage(r.PathValue("p")) // expect: untrusted-system-prompt
	_ = openai.SystemMessage(chi.URLParam(r, "p")) // expect: untrusted-system-prompt
}
func g(c *gin.Context) {
	var in In
	c.ShouldBindJSON(&in)
	_ = llms.TextParts(llms.ChatMessageTypeSystem, "You are "+in.P) // expect: untrusted-system-prompt
}
func m() {
	s.AddTool(t, func(ctx context.Context, request mcp.CallToolRequest) (*mcp.CallToolResult, error) {
		p, _ := request.RequireString("p")
		os.ReadFile(p) // expect: output-to-sink
		return nil, nil
	})
}
