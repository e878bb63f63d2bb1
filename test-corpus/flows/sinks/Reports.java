class Reports {
    private JdbcTemplate jdbcTemplate;

    @Tool(description = "Finds orders")
    List<Order> find(String customer) {
        // expect: nothing
        jdbcTemplate.queryForList("SELECT * FROM orders WHERE customer = ?", customer);
        // expect: output-to-sink
        return jdbcTemplate.queryForList("SELECT * FROM orders WHERE customer = '" + customer + "'");
    }
}
