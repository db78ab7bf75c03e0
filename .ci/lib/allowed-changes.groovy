// Clears the changes that japicmp would call breaks, but that break nobody or are listed in docs/changelog.md.

// Their Javadoc says that only ColQL implements them. Any other interface counts as one that users implement.
def onlyOurs = [
  'ColumnDiagnostics', 'IndexDiagnostics', 'IndexEvent', 'QueryInfo', 'QueryPlan', 'TableDiagnostics',
  'feed.FeedSink', 'feed.FeedStatus', 'spring.ColTableFactory', 'spring.ColTables'
].collect { 'io.colql.' + it }
def forImplementers = [
  'METHOD_ADDED_TO_INTERFACE', 'METHOD_ABSTRACT_ADDED_IN_IMPLEMENTED_INTERFACE', 'METHOD_NOW_ABSTRACT',
  'METHOD_ABSTRACT_NOW_DEFAULT', 'METHOD_NEW_DEFAULT', 'METHOD_DEFAULT_ADDED_IN_IMPLEMENTED_INTERFACE'
]
def listFile = System.getProperty('colql.listedBreaks')
def listed = listFile == null ? [] : new File(listFile).readLines()

jApiClasses.each { type ->
  def name = type.fullyQualifiedName
  def members = type.methods + type.constructors + type.fields

  // A new annotation element counts as a new abstract method, though with a default it breaks no use.
  type.methods.findAll { !it.oldMethod.present && it.newMethod.get().methodInfo.getAttribute('AnnotationDefault') }
      .each { it.compatibilityChanges.clear() }

  if (name in onlyOurs) {
    ([type] + type.methods).each { part -> part.compatibilityChanges.removeAll { it.type.name() in forImplementers } }
  }

  if (name in listed) {
    ([type, type.superclass] + type.interfaces + (type.newClass.present ? [] : members))
        .each { it.compatibilityChanges.clear() }
  }
  members.findAll { name + '#' + it.name.tokenize('.$').last() in listed }.each { it.compatibilityChanges.clear() }
}
jApiClasses
