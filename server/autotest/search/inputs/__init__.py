"""The inputs of an endpoint: a valid request, who sends it, and the other values worth trying.

`parameters.py` reads the handler's parameters into trees of `RequestValue` (`request_values.py`), helped by the
constraints, the application's JSON mapper (`wire_format.py`) and hints from its code. Each node of a tree offers the
search one `Slot`. `RequestModel` turns a case into a `Request`, `Caller` turns it into a `SignIn`, and `clients.py`
spells both as calls of MockMvc or WebTestClient. `bodies.py` spells a body for the converter that reads it.

Nothing here runs a case or draws a random number: the same case always gives the same request.
"""
