from pathlib import Path

PROGRAMS = Path(__file__).parent / "programs"


def test_the_stock_consumer_reassembles_a_stock_stream_and_the_hub_stores_none_of_it(hub):
    result = hub.run("python", PROGRAMS / "stream_reply.py")

    assert result.returncode == 0, result.stderr
    assert result.stdout == "partial answer text\n"
    assert hub.call("GET", "/chat/history")["messages"] == []
