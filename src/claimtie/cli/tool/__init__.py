"""claimtie tool"""

from cyclopts import App

from claimtie.cli.tool import admitting, deciding, using

app = App(name="tool", help="Write, check, promote and run analysis tools.")
app.command(admitting.new)
app.command(admitting.check)
app.command(admitting.pin)
app.command(deciding.promote)
app.command(deciding.reject)
app.command(deciding.revoke)
app.command(using.list_tools, name="list")
app.command(using.show)
app.command(using.run)
app.command(using.verify)
