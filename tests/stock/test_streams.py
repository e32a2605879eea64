def test_the_stock_consumer_reassembles_a_stock_stream_and_the_hub_stores_none_of_it(hub):
    assert hub.run("stream_reply.py") == "partial answer text\n"
    assert hub.call("GET", "/chat/history")["messages"] == []
