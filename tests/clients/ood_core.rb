# Drives one of ood_core's adapters, set up from our cluster file: ood_core.rb PREFIX ADAPTER
require "ood_core"
require "tempfile" # ood_core leaves this to its host
require "yaml"

prefix, name = ARGV
config = File.read("#{prefix}/share/slurm-nodespec/ondemand/clusters.d/#{name}.yml")
adapter = OodCore::Job::Factory.build(YAML.safe_load(config.gsub("/usr/local", prefix)).dig("v2", "job"))
script = ->(**options) { OodCore::Job::Script.new(workdir: Dir.pwd, wall_time: 600, **options) }

def await
  sleep 0.2 until yield
end

id = adapter.submit(script.(
  content: "echo $(cat $PBS_NODEFILE) $WORDS; sleep 600", shell_path: "/bin/bash",
  job_name: "session", output_path: "#{Dir.pwd}/output.log", submit_as_hold: true,
  job_environment: { "WORDS" => "a b" },
  native: name == "torque" ? ["-l", "nodes=1:master:ppn=2+2:compute:ppn=3"]
                           : ["--nodespec=1:master:ppn=2+2:compute:ppn=2"]
))
puts "#{adapter.status(id)} #{adapter.info_where_owner("alice").count { |job| job.id == id }}"
adapter.release(id)
await { File.size?("output.log") }
info = adapter.info(id)
puts [info.status, info.job_owner, info.job_name, info.wallclock_limit,
      *info.allocated_nodes.map(&:name), info.procs].join(" ")
puts File.read("output.log")
2.times { adapter.delete(id) }
await { adapter.status(id).completed? }
puts "#{adapter.info(id).status} #{adapter.status("999999")}"
exit if name != "torque"

array = adapter.submit(script.(content: ":", job_array_request: "1-3", submit_as_hold: true))
map = adapter.submit(script.(content: ":", native: { resources: { nodes: "1:mem:ppn=3" } }))
puts "array of #{adapter.info(array).tasks.size}, map of #{adapter.info(map).native[:Resource_List][:nodes]}"
