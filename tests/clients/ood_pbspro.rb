# Drives ood_core's PBS Pro adapter, on a cluster that answers in that dialect: ood_pbspro.rb PREFIX
require "ood_core"

adapter = OodCore::Job::Factory.build(adapter: "pbspro", exec: ARGV[0])
script = ->(**options) { OodCore::Job::Script.new(workdir: Dir.pwd, wall_time: 600, **options) }

def await
  sleep 0.2 until yield
end

id = adapter.submit(script.(content: "sleep 600", job_name: "session", submit_as_hold: true,
                            native: ["-l", "select=1:ncpus=2:host=m1+1:ncpus=3:host=c2"]))
puts "#{adapter.status(id)} #{adapter.info_where_owner("alice").count { |job| job.id == id }}"
adapter.release(id)
await { adapter.status(id).running? }
info = adapter.info(id)
puts [info.job_owner, info.job_name, info.wallclock_limit, *info.allocated_nodes.map(&:name),
      info.procs, info.dispatch_time.class].join(" ")
cluster = adapter.cluster_info
puts "#{cluster.active_processors} of #{cluster.total_processors}"
adapter.delete(id)
await { adapter.status(id).completed? }
adapter.delete(id)
puts "#{adapter.info_all.size} #{adapter.status("999999")}"

array = adapter.submit(script.(content: ":", job_array_request: "1-3", submit_as_hold: true))
puts "#{adapter.status(array)}, array of #{adapter.info(array).tasks.size}"
