"""`ona shell`: the reasoner on standard input and output, in the protocol of OpenNARS for Applications."""
