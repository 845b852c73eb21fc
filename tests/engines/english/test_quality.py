"""A floor on the default pack's quality. A language model wrote the sentences."""

import re

from tests.support.common import fixed

# `[wrong>right]` marks each mistake.
MISTAKES = """
The exporter [write>writes] one file for each table.
Both endpoints [requires>require] a valid token.
The list of trusted keys [are>is] loaded at boot.
Tasks that depend on a failed job [is>are] skipped.
There [is>are] three ways to configure the logger.
[Does>Do] these limits apply to the free tier?
Why [do>does] the importer ignore hidden folders?
Each of the agents [report>reports] its own health.
The helper `retry` [take>takes] two arguments.
Our results [suggests>suggest] that depth matters more than width.
You need [>to ]restart the daemon after an upgrade.
The token can [>be ]revoked at any time.
This flag has no effect on the size [>of ]the archive.
If the file does not exist, [>an ]error is raised.
Each tenant gets [>a ]separate schema.
It is one of [>the ]most common causes of deadlock.
The library makes [>it ]easy to mock a clock.
The value must [to >]be a positive integer.
Pass the name of [the >]your bucket to the constructor.
This method [is >]returns the first match.
The installer creates [a >]new folders for the logs.
Logs are sent to [to >]the collector.
Remove the lock file if [if >]the process has died.
The report can be [export>exported] as a spreadsheet.
We have [change>changed] the default port.
The plugin should [returns>return] a promise.
Avoid [to call>calling] it from several threads.
Start by [install>installing] the compiler.
There are several [way>ways] to solve this.
Every [requests>request] gets a unique identifier.
One of the [worker>workers] crashed overnight.
The client closes [it's>its] socket on exit.
[Its>It's] possible to nest the blocks.
Check that [you>your] password has not expired.
A hash lookup is cheaper [then>than] a scan.
Values are read [form>from] the environment.
The data is processed [be>by] a background job.
It does not matter [weather>whether] the list is sorted.
You must [login>log in] before you can push.
Always [cleanup>clean up] the resources that you create.
The gateway needs [a>an] SMTP relay.
It produces [an>a] unique key for each row.
The header holds [a>an] 80-byte digest.
The job runs [asynchonously>asynchronously] on another host.
This setting is [overriden>overridden] by the command line.
The two branches have [diverget>diverged] since the release.
The [paramaters>parameters] are validated on the server.
## Advanced [Confguration>Configuration]
The estimate is [signifcantly>significantly] lower in the second cohort.
Errors are written to [thelog>the log] file.
"""
CORRECT = """
The exporter writes one file for each table.
Does the free tier have a limit on storage?
Are the snapshots encrypted at rest?
Returns the index of the last match, or -1 if there is none.
Install the package and restart your shell.
## Migrating From Version 2
- No external dependencies
By default the socket is non-blocking.
In this case the request is retried once.
The lessee pays the grantor at the end of each quarter.
The scheduler preempts a goroutine that has run for too long.
Each shard has a memtable and a write-ahead log.
The signer hashes the message, and the attestee checks the result.
Unacknowledged messages are requeued after a minute.
The tokenizer lowercases its input before it is detokenized.
We anneal the learning rate over the last ten epochs.
The kinase phosphorylates a serine residue on the receptor.
Every monoid is a semigroup with an identity element.
The estimator is unbiased but has a high variance.
The samples were centrifuged and the supernatant was discarded.
The data show a small but consistent improvement.
None of the nodes is reachable from outside the cluster.
A number of users have asked for this feature.
The number of open files is limited by the kernel.
It is important that the key be kept secret.
If the lock were held, the call would block.
He said that that approach had already been tried.
The service had had two outages by then.
Neither option changes the output.
Set `timeout` to zero to wait forever.
The `keys` and `values` methods return views.
A `Buffer` is an array of bytes.
It takes an hour to build a universal binary.
Use an SSD for the journal and a USB drive for backups.
The setup script asks for your login.
You can log in with a one-time code.
The behaviour of the optimiser is deterministic.
Do not commit secrets to the repository.
The cache is now enabled on all platforms.
Either the path or the URL must be given.
What the function returns is up to the caller.
The more replicas you add, the slower the writes become.
Given a sorted list, the search takes logarithmic time.
Files larger than the limit are rejected with status 413.
This is the branch that the tags point to.
Kubernetes restarts containers that fail their health checks.
Thanks to Priya Raghunathan for reporting the bug.
Table 3 gives the mean and standard deviation over five runs.
We leave a formal analysis to future work.
See the changelog for details.
"""
# A little under what the pack does, since processors round differently.
LEAST_MENDED, MOST_ALARMS = 40, 2


def test_most_mistakes_of_documentation_are_mended(checker):
    rows = MISTAKES.strip().splitlines()
    pairs = [[re.sub(r"\[(.*?)>(.*?)\]", side, row) for side in (r"\1", r"\2")] for row in rows]
    missed = [x for x, right in pairs if fixed(x, checker.check(x, format="markdown")) != right]
    assert len(pairs) - len(missed) >= LEAST_MENDED, missed


def test_correct_sentences_are_seldom_flagged(checker):
    alarms = [x for x in CORRECT.strip().splitlines() if checker.check(x, format="markdown")]
    assert len(alarms) <= MOST_ALARMS, alarms
